#include "evolve/front.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

/*
 * A k-d tree, kept in one array: the middle of a span is its root. A point's first cost is its
 * place in the order of all objectives, so that of twins the first dominates the others.
 */
typedef struct forest {
    size_t objectives;
    uint64_t *costs;   /* for each member */
    uint64_t *corners; /* for each member, the least costs of the span whose root it is */
    size_t axis;       /* to sort by first */
} forest;

static int compare_members(const void *first, const void *second, void *user)
{
    const forest *self = user;
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    for (size_t k = self->axis; k < self->objectives; k++) {
        uint64_t own = self->costs[a * self->objectives + k];
        uint64_t other = self->costs[b * self->objectives + k];
        if (own != other)
            return own < other ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void grow_tree(forest *self, size_t *members, size_t count, size_t depth)
{
    if (count == 0)
        return;
    size_t width = self->objectives, middle = count / 2;
    self->axis = depth % width;
    qsort_r(members, count, sizeof *members, compare_members, self);
    uint64_t *corner =
        memset(self->corners + members[middle] * width, 0xff, width * sizeof *corner);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < width; k++)
            corner[k] = fitcl_min(corner[k], self->costs[members[i] * width + k]);
    grow_tree(self, members, middle, depth + 1);
    grow_tree(self, members + middle + 1, count - middle - 1, depth + 1);
}

static bool is_ahead(const forest *self, const uint64_t *other, const uint64_t *own)
{
    bool ahead = other[0] < own[0];
    for (size_t k = 1; ahead && k < self->objectives; k++)
        ahead = other[k] <= own[k];
    return ahead;
}

static bool is_dominated(const forest *self, const size_t *members, size_t count,
                         const uint64_t *own)
{
    size_t middle = count / 2, root = count ? members[middle] * self->objectives : 0;
    return count && is_ahead(self, self->corners + root, own) &&
           (is_ahead(self, self->costs + root, own) || is_dominated(self, members, middle, own) ||
            is_dominated(self, members + middle + 1, count - middle - 1, own));
}

/* `members` has room for twice all of them. Returns how many of them make the front. */
static size_t choose_members(forest *self, size_t *members, const evolve_state *state,
                             const ranking *order)
{
    size_t count = 0, kept = 0, width = self->objectives;
    for (size_t member = 0; member < evolve_members(state); member++) {
        if (state->standings[member].violation)
            continue;
        members[count++] = member;
        for (size_t k = 0; k < width; k++)
            self->costs[member * width + k] =
                ranking_cost(order, state->scores, member * state->columns + k);
    }
    qsort_r(members, count, sizeof *members, compare_members, self);
    for (size_t place = 0; place < count; place++)
        self->costs[members[place] * width] = place;
    size_t *tree = memcpy(members + count, members, count * sizeof *members);
    grow_tree(self, tree, count, 0);
    for (size_t place = 0; place < count; place++)
        if (!is_dominated(self, tree, count, self->costs + members[place] * width))
            members[kept++] = members[place];
    return kept;
}

static void add_row(front *self, const evolve_state *state, const void *genome, const void *score)
{
    size_t bytes = evolve_score_bytes(state);
    memcpy(evolve_genome_in(state, self->genomes, self->count), genome, evolve_genome_bytes(state));
    memcpy((char *)self->scores + self->count++ * bytes, score, bytes);
}

fitcl_status front_find(front *self, const evolve_state *state, const ranking *order,
                        fitcl_error *error)
{
    size_t most = evolve_has_front(state) ? evolve_members(state) : 1;
    size_t width = state->settings.objectives, bytes = evolve_score_bytes(state);
    *self = (front){0, calloc(most, evolve_genome_bytes(state)), calloc(most, bytes)};
    uint64_t *costs = calloc(2 * most, width * sizeof *costs);
    size_t *members = calloc(2 * most, sizeof *members);
    bool allocated = self->genomes && self->scores && costs && members;
    if (allocated && evolve_has_front(state)) {
        size_t count =
            choose_members(&(forest){width, costs, costs + most * width, 0}, members, state, order);
        for (size_t i = 0; i < count; i++)
            add_row(self, state, evolve_genome_in(state, state->genomes, members[i]),
                    (const char *)state->scores + members[i] * bytes);
    } else if (allocated && !state->best.violation) {
        add_row(self, state, state->best_genome, state->best_score);
    }
    free(costs);
    free(members);
    return allocated ? FITCL_OK
                     : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the front");
}

void front_free(front *self)
{
    free(self->genomes);
    free(self->scores);
    *self = (front){0};
}
