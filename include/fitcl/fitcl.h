/**
 * @file
 * All of fitcl, except for opencl.h and mpi.h.
 */
#ifndef FITCL_H
#define FITCL_H

#include <fitcl/array.h>
#include <fitcl/base.h>
#include <fitcl/compare.h>
#include <fitcl/descriptor.h>
#include <fitcl/device.h>
#include <fitcl/evaluator.h>
#include <fitcl/function.h>
#include <fitcl/plan.h>
#include <fitcl/product.h>
#include <fitcl/random.h>
#include <fitcl/rle.h>
#include <fitcl/tune.h>
#include <fitcl/work.h>

#endif
