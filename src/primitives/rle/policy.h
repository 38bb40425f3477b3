/* What a complete policy means for the kernels. */
#ifndef FITCL_PRIMITIVES_RLE_POLICY_H
#define FITCL_PRIMITIVES_RLE_POLICY_H

#include "../../../cl/rle/rle_call.cl"

#include <fitcl/rle.h>

fitcl_status fitcl_rle_check_key_bits(unsigned key_bits, fitcl_error *error);

/* Of a run's value. */
static inline size_t fitcl_rle_value_bytes(unsigned key_bits)
{
    return (key_bits + 7) / 8;
}

/* The local memory that scan_group takes in a group of this size. */
size_t fitcl_rle_scan_words(size_t group_size);

/* Copies the policy into `call` and lays out its local memory. Returns the bytes of that. */
size_t fitcl_rle_policy_apply(const fitcl_rle_policy *policy, unsigned key_bits, rle_call *call);

#endif
