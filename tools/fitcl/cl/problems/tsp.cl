/*
 * The exact length of each closed tour. The host picks one of three forms of `table`:
 *
 *   MATRIX   every distance, as ENTRY
 *   LATTICE  a word per city, with x and y as 15-bit integers; it has an entry for any ushort
 *   POINTS   `axes` doubles per city
 *
 * No gene can reach beyond the table, so a genome that is no tour does no harm.
 *
 * CPU: a work-item per tour. It looks up a stretch of cities one by one, and then measures their
 *      legs in vectors: gathering straight into vectors is slower.
 * GPU: a group per tour, whose work-items take the legs in turn.
 *
 * From the host: the form's name, ENTRY, GENE, GROUP, STRETCH, and the values of `metric`.
 */
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static __attribute__((always_inline))

#if FIT_GPU || defined(MATRIX)
#define WIDE(name) name
#else
#define WIDE(name) name##16
#endif

typedef struct instance {
    global const ENTRY *table;
    uint cities, metric, axes;
} instance;

/* Each form has PARTS numbers for a city's place, and measures how far apart two places are. */
#if defined(MATRIX)

#define PARTS 1
typedef uint part, parts;
typedef long legs;

INLINE part locate(instance map, uint city, uint which)
{
    return min(city, map.cities - 1);
}

INLINE legs apart(instance map, const parts *from, const parts *to)
{
    return map.table[*from * map.cities + *to];
}

#elif defined(LATTICE)

#define PARTS 1
typedef int part;
typedef WIDE(int) parts;
typedef WIDE(uint) legs; /* 65,536 of the longest add up to less than 2^32 */

INLINE part locate(instance map, uint city, uint which)
{
    return map.table[city];
}

/* The float root is only a guess, either right or one short. Integers decide which. */
INLINE legs apart(instance map, const parts *from, const parts *to)
{
    parts x = (*from & 0xffff) - (*to & 0xffff), y = (*from >> 16) - (*to >> 16);
    parts square = x * x + y * y;
    bool ceiling = map.metric == CEILING;
    parts guess = WIDE(convert_int)(sqrt(WIDE(convert_float)(square)) + (ceiling ? 0.5f : 0.0f));
    parts reach = guess * (guess + (ceiling ? 0 : 1));
    return WIDE(as_uint)(square > reach ? guess + 1 : guess);
}

#elif defined(POINTS)

#define PARTS 3
typedef double part;
typedef WIDE(double) parts;
typedef WIDE(long) legs;

INLINE part locate(instance map, uint city, uint which)
{
    return which < 2 || map.axes == 3 ? map.table[min(city, map.cities - 1) * map.axes + which] : 0;
}

/* Adding 2^52 rounds to the nearest whole number, and leaves that in the low bits. */
INLINE legs rounded(parts value, bool up)
{
    parts shifted = value + 0x1p52, nearest = shifted - 0x1p52;
    legs whole = WIDE(as_long)(shifted) - as_long(0x1p52);
    if (up)
        return nearest < value ? whole + 1 : whole;
    return nearest > value ? whole - 1 : whole;
}

INLINE legs apart(instance map, const parts *from, const parts *to)
{
    parts x = from[0] - to[0], y = from[1] - to[1], z = from[2] - to[2];
    if (map.metric == EUCLIDEAN)
        return rounded(sqrt(x * x + y * y + z * z) + 0.5, false);
    if (map.metric == CEILING)
        return rounded(sqrt(x * x + y * y), true);
    if (map.metric == ATT)
        return rounded(sqrt((x * x + y * y) / 10), true);
    if (map.metric == MANHATTAN)
        return rounded(fabs(x) + fabs(y) + fabs(z) + 0.5, false);
    return rounded(max(max(fabs(x), fabs(y)), fabs(z)) + 0.5, false);
}

#endif

#if FIT_GPU

kernel void tsp(global const GENE *genomes, uint stride, uint count, global const ENTRY *table,
                uint cities, uint metric, uint axes, global long *lengths)
{
    local long shares[GROUP];
    instance map = {table, cities, metric, axes};
    global const GENE *tour = genomes + get_group_id(0) * stride;
    uint id = get_local_id(0);
    long length = 0;
    for (uint stop = id; stop < cities; stop += GROUP) {
        parts from[PARTS], to[PARTS];
        for (uint which = 0; which < PARTS; which++) {
            from[which] = locate(map, tour[stop], which);
            to[which] = locate(map, tour[stop + 1 < cities ? stop + 1 : 0], which);
        }
        length += apart(map, from, to);
    }
    shares[id] = length;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            shares[id] += shares[id + step];
    }
    if (id == 0)
        lengths[get_group_id(0)] = shares[0];
}

#else

#if defined(MATRIX)

/* Cache misses set the pace. With few instructions between them, more are in flight. */
INLINE long tour_length(instance map, global const GENE *tour)
{
    uint cities = map.cities, stop = 0;
    uint16 last = cities - 1; /* Oclgrind miscomputes min() of a vector and a scalar */
    long length = 0;
    for (; stop + 16 < cities; stop += 16) {
        uint16 from = min(convert_uint16(vload16(0, tour + stop)), last);
        uint16 to = min(convert_uint16(vload16(0, tour + stop + 1)), last);
        uint cells[16];
        vstore16(from * cities + to, 0, cells);
#pragma unroll
        for (uint i = 0; i < 16; i++)
            length += map.table[cells[i]];
    }
    for (; stop < cities; stop++) {
        part from = locate(map, tour[stop], 0);
        part to = locate(map, tour[stop + 1 < cities ? stop + 1 : 0], 0);
        length += apart(map, &from, &to);
    }
    return length;
}

#else

INLINE long tour_length(instance map, global const GENE *tour)
{
    part places[PARTS][1 + STRETCH + 16];
    legs sums = 0;
    for (uint first = 0; first < map.cities; first += STRETCH) {
        uint stops = min(map.cities - first, (uint)STRETCH);
        global const GENE *stretch = tour + first;
#pragma unroll 8
        for (size_t stop = 0; stop < stops; stop++)
#pragma unroll
            for (uint which = 0; which < PARTS; which++)
                places[which][1 + stop] = locate(map, stretch[stop], which);
                /* The stretch starts from the city before it, and fills its last vector by standing
                 * still. */
#pragma unroll
        for (uint which = 0; which < PARTS; which++) {
            places[which][0] = locate(map, tour[(first ? first : map.cities) - 1], which);
            vstore16((parts)places[which][stops], 0, &places[which][1 + stops]);
        }
        for (uint stop = 0; stop < stops; stop += 16) {
            parts from[PARTS], to[PARTS];
#pragma unroll
            for (uint which = 0; which < PARTS; which++) {
                from[which] = vload16(0, &places[which][stop]);
                to[which] = vload16(0, &places[which][stop + 1]);
            }
            sums += apart(map, from, to);
        }
    }
    long lanes[16], length = 0;
    vstore16(convert_long16(sums), 0, lanes);
    for (uint lane = 0; lane < 16; lane++)
        length += lanes[lane];
    return length;
}

#endif

kernel void tsp(global const GENE *genomes, uint stride, uint count, global const ENTRY *table,
                uint cities, uint metric, uint axes, global long *lengths)
{
    size_t individual = get_global_id(0);
    instance map = {table, cities, metric, axes};
    if (individual < count)
        lengths[individual] = tour_length(map, genomes + individual * stride);
}

#endif
