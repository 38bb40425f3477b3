/*
 * Tours: order crossover, a kick, and a local search around the edges that are new.
 *
 * The search is serial, so a work-item makes a whole child. It works in scratch memory, where on a
 * GPU the children are interleaved so that walks along a tour coalesce. Distances only guide the
 * search: the score comes from the problem's own kernel.
 */

#if FIT_GPU
#define AT(array, j) (array)[(size_t)(j)*self->children]
#define EFFORT (1 << 20) /* steps for one child: keeps a launch on a huge instance short */
#else
#define AT(array, j) (array)[j]
#define EFFORT (1 << 25)
#endif

#define LONGEST_KICK 50

typedef struct {
    global GENE *order;  /* the city at each place */
    global GENE *place;  /* of each city */
    global GENE *agenda; /* a stack of the cities whose edges may improve */
    global GENE *listed; /* for each city, whether it is on the agenda */
    uint pending, cities, children;
    int effort;
    global const DISTANCES *distances;
    global const uint *neighbours; /* the NEIGHBOURS nearest of each city, nearest first */
} tour;

INLINE long length_of(const tour *self, uint from, uint to)
{
#if COORDINATES
    float4 step = self->distances[from] - self->distances[to];
    return (int)sqrt(step.x * step.x + step.y * step.y + step.z * step.z);
#else
    return self->distances[(size_t)from * self->cities + to];
#endif
}

/* For places below twice the number of cities. */
INLINE uint wrap(const tour *self, uint place)
{
    return place >= self->cities ? place - self->cities : place;
}

INLINE uint beside(const tour *self, uint city, bool forward)
{
    return AT(self->order, wrap(self, AT(self->place, city) + (forward ? 1 : self->cities - 1)));
}

INLINE uint steps_between(const tour *self, uint from, uint to)
{
    return wrap(self, AT(self->place, to) + self->cities - AT(self->place, from));
}

INLINE void put(tour *self, uint place, uint city)
{
    AT(self->order, place) = city;
    AT(self->place, city) = place;
}

INLINE void wake(tour *self, uint city)
{
    if (AT(self->listed, city))
        return;
    AT(self->listed, city) = 1;
    AT(self->agenda, self->pending++) = city;
}

/* Wakes both ends of the edge that leads to `place`. */
INLINE void wake_edge(tour *self, uint place)
{
    wake(self, AT(self->order, place));
    wake(self, AT(self->order, wrap(self, place + self->cities - 1)));
}

static void reverse(tour *self, uint start, uint length)
{
    for (uint step = 0; step < length / 2; step++) {
        uint left = wrap(self, start + step), right = wrap(self, start + length - 1 - step);
        uint city = AT(self->order, left);
        put(self, left, AT(self->order, right));
        put(self, right, city);
    }
    self->effort -= length / 2;
}

/* Lets the `first` cities from `start` and the `second` after them change places. */
static void exchange(tour *self, uint start, uint first, uint second)
{
    /* With the rest they are three stretches of a ring, so any two will do: take the shortest. */
    uint rest = self->cities - first - second;
    while (rest < first || rest < second) {
        start = wrap(self, start + first);
        uint passed = first;
        first = second;
        second = rest;
        rest = passed;
    }
    reverse(self, start, first + second);
    reverse(self, start, second);
    reverse(self, wrap(self, start + second), first);
    wake_edge(self, start);
    wake_edge(self, wrap(self, start + second));
    wake_edge(self, wrap(self, start + first + second));
}

/* Replaces the edges a-b and c-d by a-c and b-d, if that is shorter. */
INLINE bool try_two_opt(tour *self, uint a, bool forward)
{
    uint b = beside(self, a, forward);
    for (uint near = 0; near < NEIGHBOURS; near++) {
        uint c = self->neighbours[(size_t)a * NEIGHBOURS + near];
        long gain = length_of(self, a, b) - length_of(self, a, c);
        if (gain <= 0)
            break;
        uint d = beside(self, c, forward);
        if (gain + length_of(self, c, d) - length_of(self, b, d) <= 0)
            continue;
        uint from = forward ? b : c, to = forward ? c : b;
        uint start = AT(self->place, from), length = steps_between(self, from, to) + 1;
        if (2 * length > self->cities) {
            start = wrap(self, start + length);
            length = self->cities - length;
        }
        reverse(self, start, length);
        wake_edge(self, start);
        wake_edge(self, wrap(self, start + length));
        return true;
    }
    return false;
}

/* Turns a b..c d..e f into a d..e b..c f. Nothing is reversed, so it suits one-way distances. */
INLINE bool try_exchange(tour *self, uint a)
{
    uint b = beside(self, a, true);
    for (uint near = 0; near < NEIGHBOURS; near++) {
        uint d = self->neighbours[(size_t)a * NEIGHBOURS + near];
        long gain = length_of(self, a, b) - length_of(self, a, d);
        if (gain <= 0)
            break;
        uint c = beside(self, d, false), first = steps_between(self, b, d);
        gain += length_of(self, c, d);
        for (uint other = 0; other < NEIGHBOURS; other++) {
            uint f = self->neighbours[(size_t)c * NEIGHBOURS + other];
            long kept = gain - length_of(self, c, f);
            if (kept <= 0)
                break;
            uint e = beside(self, f, false), both = steps_between(self, b, f);
            if (both > first && kept + length_of(self, e, f) - length_of(self, e, b) > 0) {
                exchange(self, AT(self->place, b), first, both - first);
                return true;
            }
        }
    }
    return false;
}

INLINE void improve(tour *self)
{
    for (self->effort = EFFORT; self->pending > 0 && self->effort > 0; self->effort -= NEIGHBOURS) {
        uint city = AT(self->agenda, --self->pending);
        AT(self->listed, city) = 0;
        if (SYMMETRIC && (try_two_opt(self, city, true) || try_two_opt(self, city, false)))
            continue;
        try_exchange(self, city);
    }
}

/* A nearest-neighbour tour with some slips. Every city ends up on the agenda. */
INLINE void wander(tour *self, dice *state)
{
    uint city = roll_below(state, self->cities), spare = city;
    for (uint place = 0; place < self->cities; place++) {
        while (AT(self->listed, spare))
            spare = wrap(self, spare + 1);
        if (place > 0) {
            global const uint *near = self->neighbours + (size_t)city * NEIGHBOURS;
            bool slip = roll_below(state, 16) == 0;
            city = spare;
            for (uint k = slip; k < NEIGHBOURS; k++)
                if (!AT(self->listed, near[k])) {
                    city = near[k];
                    break;
                }
        }
        put(self, place, city);
        wake(self, city);
    }
}

/* A stretch of the mate, then the other cities in the parent's order. */
INLINE void cross_over(tour *self, dice *state, global const GENE *parent, global const GENE *mate)
{
    uint cities = self->cities;
    uint start = roll_below(state, cities), length = roll_scale(state, (cities + 1) / 2);
    for (uint j = 0; j < cities; j++)
        AT(self->place, parent[j]) = j;
    int agreement = 0; /* the two may run around the same ring in opposite directions */
    for (uint j = 0; j < length; j++) {
        uint city = mate[wrap(self, start + j)];
        uint steps = steps_between(self, city, mate[wrap(self, start + j + 1)]);
        agreement += (steps == 1) - (steps == cities - 1);
    }
    uint stride = SYMMETRIC && agreement < 0 ? cities - 1 : 1;
    uint source = AT(self->place, mate[wrap(self, start + length - 1)]);

    for (uint j = 0; j < length; j++)
        put(self, j, mate[wrap(self, start + j)]);
    bool skipped = false;
    for (uint filled = length; filled < cities;) {
        source = wrap(self, source + stride);
        uint city = parent[source], place = AT(self->place, city);
        if (place < length && AT(self->order, place) == city) {
            skipped = true;
            continue;
        }
        put(self, filled, city);
        if (skipped)
            wake_edge(self, filled);
        skipped = false;
        filled++;
    }
    wake_edge(self, 0);
}

/* A double bridge between nearby places: a step that the local search does not simply undo. */
INLINE void kick(tour *self, dice *state)
{
    uint longest = min((self->cities - 1) / 3, (uint)LONGEST_KICK);
    if (longest == 0)
        return;
    uint start = roll_below(state, self->cities);
    uint first = 1 + roll_below(state, longest), second = 1 + roll_below(state, longest);
    uint third = 1 + roll_below(state, longest);
    reverse(self, start, first + second + third);
    uint lengths[3] = {third, second, first};
    for (uint k = 0; k < 3; k++) {
        reverse(self, start, lengths[k]);
        wake_edge(self, start);
        start = wrap(self, start + lengths[k]);
    }
    wake_edge(self, start);
}

kernel void breed(BREED_PARAMETERS, global GENE *scratch, global const DISTANCES *distances,
                  global const uint *neighbours)
{
    population all = POPULATION;
    uint index = team_child(&all), size = brood.members, elements = brood.elements;
    if (!visit(&all, index))
        return;
    size_t array = (size_t)size * elements;
    global GENE *own = scratch + (FIT_GPU ? index : (size_t)index * elements);
    tour child = {own,  own + array, own + 2 * array, own + 3 * array, 0, elements,
                  size, 0,           distances,       neighbours};
    tour *self = &child;
    for (uint j = 0; j < elements; j++)
        AT(self->listed, j) = 0;

    dice state = DICE_FOR(index);
    if (all.fresh) {
        wander(self, &state);
    } else {
        move_in(&all, index);
        cross_over(self, &state, genome_of(&all, index), tournament(&all, index, 2));
        if (self->pending <= 2 || roll(&state) >> 31)
            kick(self, &state);
    }
    improve(self);
    for (uint j = 0; j < elements; j++)
        children[(size_t)index * elements + j] = AT(self->order, j);
}
