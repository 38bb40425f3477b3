/* All of fitcl, except for opencl.h and mpi.h. */
#ifndef FITCL_H
#define FITCL_H

#include <fitcl/base.h>
#include <fitcl/descriptor.h>
#include <fitcl/device.h>
#include <fitcl/evaluator.h>
#include <fitcl/function.h>
#include <fitcl/work.h>
#if __has_include(<fitcl/plan.h>)
#include <fitcl/plan.h>
#endif
#if __has_include(<fitcl/tune.h>)
#include <fitcl/tune.h>
#endif
#if __has_include(<fitcl/random.h>)
#include <fitcl/random.h>
#endif
#if __has_include(<fitcl/compare.h>)
#include <fitcl/compare.h>
#endif
#if __has_include(<fitcl/rle.h>)
#include <fitcl/rle.h>
#endif
#if __has_include(<fitcl/product.h>)
#include <fitcl/product.h>
#endif

#endif
