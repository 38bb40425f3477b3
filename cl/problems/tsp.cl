/*
 * The exact length of each closed tour. The host picks one of three forms of `table`:
 *
 *   MATRIX   every distance, as ENTRY
 *   LATTICE  a word per city, with x and y as 15-bit integers; it has an entry for any ushort
 *   POINTS   `axes` doubles per city
 *
 * Each form says how to locate cities, and how far apart two places are. No gene can reach beyond
 * the table, so a genome that is no tour does no harm.
 *
 * CPU: a work-item per tour, which takes 16 legs at a time in vectors.
 * GPU: a group per tour, whose work-items take the legs in turn.
 *
 * From the host: the form's name, ENTRY, GENE, GROUP, and the values of `metric`.
 */
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static __attribute__((always_inline))

#if FIT_GPU
#define WIDE(name) name
#define GATHER(type, table, at) ((table)[at])
#else
#define WIDE(name) name##16
#define GATHER_FOUR(table, at) (table)[(at).x], (table)[(at).y], (table)[(at).z], (table)[(at).w]
#define GATHER(type, table, at)                                                                    \
    ((type##16)(GATHER_FOUR(table, (at).s0123), GATHER_FOUR(table, (at).s4567),                    \
                GATHER_FOUR(table, (at).s89ab), GATHER_FOUR(table, (at).scdef)))
#endif

typedef struct instance {
    global const ENTRY *table;
    uint cities, metric, axes;
} instance;

#if defined(MATRIX)

#define PARTS 1
typedef WIDE(uint) part;

INLINE void locate(instance map, WIDE(uint) city, part *place)
{
    *place = min(city, map.cities - 1);
}

INLINE WIDE(long) apart(instance map, const part *from, const part *to)
{
    WIDE(uint) cell = *from * map.cities + *to;
    return WIDE(convert_long)(GATHER(int, map.table, cell));
}

#elif defined(LATTICE)

#define PARTS 1
typedef WIDE(int) part;

INLINE void locate(instance map, WIDE(uint) city, part *place)
{
    *place = GATHER(int, map.table, city);
}

/* The float root is only a guess, either right or one short. Integers decide which. */
INLINE WIDE(long) apart(instance map, const part *from, const part *to)
{
    part x = (*from & 0xffff) - (*to & 0xffff), y = (*from >> 16) - (*to >> 16);
    part square = x * x + y * y;
    bool ceiling = map.metric == CEILING;
    part guess = WIDE(convert_int)(sqrt(WIDE(convert_float)(square)) + (ceiling ? 0.5f : 0.0f));
    part reach = guess * (guess + (ceiling ? 0 : 1));
    return WIDE(convert_long)(square > reach ? guess + 1 : guess);
}

#elif defined(POINTS)

#define PARTS 3
typedef WIDE(double) part;

INLINE void locate(instance map, WIDE(uint) city, part *place)
{
    WIDE(uint) first = min(city, map.cities - 1) * map.axes;
    place[0] = GATHER(double, map.table, first);
    place[1] = GATHER(double, map.table + 1, first);
    place[2] = map.axes == 3 ? GATHER(double, map.table + 2, first) : (part)0;
}

INLINE WIDE(long) rounded_up(part value)
{
    part whole = WIDE(convert_double)(WIDE(convert_long)(value));
    return WIDE(convert_long)(whole < value ? whole + 1 : whole);
}

INLINE WIDE(long) apart(instance map, const part *from, const part *to)
{
    part x = from[0] - to[0], y = from[1] - to[1], z = from[2] - to[2];
    if (map.metric == EUCLIDEAN)
        return WIDE(convert_long)(sqrt(x * x + y * y + z * z) + 0.5);
    if (map.metric == CEILING)
        return rounded_up(sqrt(x * x + y * y));
    if (map.metric == ATT)
        return rounded_up(sqrt((x * x + y * y) / 10));
    if (map.metric == MANHATTAN)
        return WIDE(convert_long)(fabs(x) + fabs(y) + fabs(z) + 0.5);
    return WIDE(convert_long)(max(max(fabs(x), fabs(y)), fabs(z)) + 0.5);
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
        part from[PARTS], to[PARTS];
        locate(map, tour[stop], from);
        locate(map, tour[stop + 1 < cities ? stop + 1 : 0], to);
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

/* The next 16 stops. Past its end the tour stays at the last city, which adds nothing. */
INLINE uint16 load_stops(global const GENE *tour, uint first, uint cities)
{
    if (first + 16 <= cities)
        return convert_uint16(vload16(0, tour + first));
    uint rest[16];
    for (uint i = 0; i < 16; i++)
        rest[i] = tour[min(first + i, cities - 1)];
    return vload16(0, rest);
}

kernel void tsp(global const GENE *genomes, uint stride, uint count, global const ENTRY *table,
                uint cities, uint metric, uint axes, global long *lengths)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    instance map = {table, cities, metric, axes};
    global const GENE *tour = genomes + individual * stride;
    part from[PARTS], to[PARTS], earlier[PARTS];
    locate(map, tour[cities - 1], earlier);
    long8 sums = 0;
    for (uint first = 0; first < cities; first += 16) {
        locate(map, load_stops(tour, first, cities), to);
#pragma unroll
        for (uint i = 0; i < PARTS; i++) {
            from[i] = to[i].sf0123456789abcde;
            from[i].s0 = earlier[i].sf;
            earlier[i] = to[i];
        }
        long16 legs = apart(map, from, to);
        sums += legs.lo + legs.hi;
    }
    long4 four = sums.lo + sums.hi;
    lengths[individual] = four.x + four.y + four.z + four.w;
}

#endif
