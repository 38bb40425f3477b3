/* The penalty of a roster: a row of shifts per nurse, which the stage before has made into runs. */

enum { OFF, EARLY, LATE, NIGHT, SHIFTS };

/* How many days in a row each may last. */
constant uint shortest[SHIFTS] = {2, 2, 2, 2};
constant uint longest[SHIFTS] = {4, 4, 4, 3};
/* Nurses needed each day. */
constant uint needed[SHIFTS] = {0, 2, 2, 1};
enum { MOST_DAYS_AT_WORK = 5 };

static uint nurse_penalty(global const uchar *shifts, global const uint *days, uint first, uint end)
{
    uint penalty = 0, at_work = 0;
    for (uint run = first; run < end; run++) {
        const uchar shift = shifts[run];
        penalty += sub_sat(days[run], longest[shift]);
        /* The first and the last run go on outside the roster. */
        if (run > first && run + 1 < end)
            penalty += sub_sat(shortest[shift], days[run]);
        /* Without days off in between, shifts may only get later. */
        penalty += run > first && shift != OFF && shift < shifts[run - 1];
        at_work = shift == OFF ? 0 : at_work + days[run];
        penalty += min(days[run], sub_sat(at_work, (uint)MOST_DAYS_AT_WORK));
    }
    return penalty;
}

kernel void roster(global const uchar *genomes, global const uchar *values,
                   global const uint *lengths, global const uint *offsets, uint count,
                   global uint *penalties)
{
    const uint individual = get_global_id(0);
    if (individual >= count)
        return;
    uint penalty = 0;
    for (uint row = individual * NURSES; row < (individual + 1) * NURSES; row++)
        penalty += nurse_penalty(values, lengths, offsets[row], offsets[row + 1]);
    for (uint day = 0; day < DAYS; day++) {
        uint present[SHIFTS] = {0};
        for (uint nurse = 0; nurse < NURSES; nurse++)
            present[genomes[(individual * NURSES + nurse) * DAYS + day]]++;
        for (uint shift = 0; shift < SHIFTS; shift++)
            penalty += sub_sat(needed[shift], present[shift]);
    }
    penalties[individual] = penalty;
}
