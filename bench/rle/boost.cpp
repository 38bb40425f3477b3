#include "peers.h"

#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/iterator/constant_iterator.hpp>

namespace compute = boost::compute;

void encode_with_boost(void *user)
{
    auto *job = static_cast<device_runs *>(user);
    compute::command_queue queue(job->queue);
    const compute::buffer keys(job->keys), values(job->values), lengths(job->lengths);
    const auto ends = compute::reduce_by_key(
        compute::make_buffer_iterator<cl_uint>(keys),
        compute::make_buffer_iterator<cl_uint>(keys, job->count),
        compute::make_constant_iterator<cl_uint>(1), compute::make_buffer_iterator<cl_uint>(values),
        compute::make_buffer_iterator<cl_uint>(lengths), queue);
    queue.finish();
    job->runs = ends.first.get_index();
}
