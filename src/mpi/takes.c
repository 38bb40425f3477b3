#include "mpi/takes.h"

bool fitcl_mpi_takes(const fitcl_device_type *types, size_t count, size_t device, size_t place,
                     size_t ranks)
{
    if (device >= count || place >= ranks)
        return false;
    const bool is_cpu = types[device] == FITCL_DEVICE_CPU;
    size_t cards = 0, alike_before = 0;
    for (size_t i = 0; i < count; i++) {
        cards += types[i] != FITCL_DEVICE_CPU;
        alike_before += i < device && (types[i] == FITCL_DEVICE_CPU) == is_cpu;
    }
    size_t turn = alike_before + (is_cpu ? cards : 0);
    if (place < count)
        return turn % ranks == place;
    return turn == (place - count) % (cards ? cards : count);
}
