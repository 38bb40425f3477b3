/*
 * The checking mode's guard for a kernel's local arguments: see src/slice/checking.c. `zones` has
 * four words for each argument: its bytes, those with its zone, the pattern, and the result.
 */
static inline size_t fit_item_in_group(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

static inline size_t fit_items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

static inline void fit_fill_local(local uchar *memory, uint argument, global const uint *zones)
{
    zones += 4 * argument;
    for (size_t at = fit_item_in_group(); at < zones[1]; at += fit_items_in_group())
        memory[at] = (uchar)zones[2];
}

/* The result is the end of the last byte that has changed. */
static inline void fit_check_local(local const uchar *memory, uint argument, global uint *zones)
{
    zones += 4 * argument;
    for (size_t at = zones[0] + fit_item_in_group(); at < zones[1]; at += fit_items_in_group())
        if (memory[at] != (uchar)zones[2])
            atomic_max(zones + 3, (uint)at + 1);
}
