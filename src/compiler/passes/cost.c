/*
 * A rough model of a CPU core, in cycles for one individual. It need only tell whether vectors win:
 * they do on arithmetic, and lose on lookups and on branches that most lanes do not take.
 */
#include "compiler/ir/builtins.h"
#include "compiler/passes/passes.h"

#include <math.h>
#include <string.h>

static const double SCALAR_OPERATION = 0.33, VECTOR_OPERATION = 0.5;
static const double GATHERED_LANE = 1.5, SCATTERED_LANE = 2;
static const double UNSURE_BRANCH = 3, LOOP_END = 12; /* their share of mispredictions */
/* A loop that individuals leave at different times runs until the last has. */
static const double SLOWEST_LANE = 2;

unsigned fitcl_weight(const instruction *at)
{
    const instruction *second = at->operands[1];
    switch (at->op) {
    case OP_CONSTANT:
    case OP_COPY:
    case OP_GET:
    case OP_SET:
    case OP_DECLARE:
    case OP_BLOCK:
    case OP_EXIT:
        return 0;
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (fitcl_is_whole(at->type))
            return fitcl_is_constant(second) ? 4 : WEIGHT_HEAVY;
        return at->type == FITCL_F64 && at->varies ? 2 * WEIGHT_ROOT : WEIGHT_ROOT;
    case OP_BUILTIN:
        /* A small whole power is a few products. */
        if (strcmp(at->builtin->name, "pow") == 0 && fitcl_is_constant(second) &&
            second->real >= 0 && second->real <= 8 && second->real == (int)second->real)
            return WEIGHT_LIGHT;
        return at->builtin->weight;
    case OP_DRAW:
        return 3 * WEIGHT_HEAVY;
    case OP_LOAD:
    case OP_STORE:
    case OP_GENE:
        return at->operands[INDEX]->varies ? WEIGHT_ROOT : 1;
    default:
        return 1;
    }
}

unsigned fitcl_weight_from(const instruction *first, unsigned limit)
{
    unsigned weight = 0;
    for (const instruction *at = first; at && weight < limit; at = at->next) {
        weight +=
            at->op == OP_LOOP ? limit : fitcl_weight(at) + (at->op == OP_SET && at->needs_mask);
        weight +=
            at->body && weight < limit ? fitcl_weight_from(at->body->first, limit - weight) : 0;
        weight += at->otherwise && weight < limit
                      ? fitcl_weight_from(at->otherwise->first, limit - weight)
                      : 0;
    }
    return weight;
}

bool fitcl_goes_by_lane(const instruction *at)
{
    bool divides = at->op == OP_DIVIDE || at->op == OP_REMAINDER;
    return at->varies && (at->op == OP_BUILTIN ? !at->builtin->replacement
                                               : divides && fitcl_is_whole(at->type) &&
                                                     fitcl_width(at->type) > sizeof(int32_t));
}

const instruction *fitcl_either_index(const instruction *access)
{
    const instruction *index = access->operands[INDEX];
    index = index->op == OP_CONVERT ? index->operands[0] : index;
    bool is_either = index->op == OP_SELECT && fitcl_is_whole(index->type) &&
                     !index->operands[1]->varies && !index->operands[2]->varies;
    return is_either ? index : NULL;
}

size_t fitcl_choices_of(const instruction *access, size_t vector_bytes)
{
    if ((access->op != OP_LOAD && access->op != OP_STORE) || !access->operands[INDEX]->varies)
        return 0;
    if (fitcl_either_index(access))
        return 2;
    /* Each element costs an operation for a whole vector, and a lookup about one for each lane. */
    const object *array = access->object;
    return array->varies && array->bytes <= vector_bytes
               ? array->bytes / fitcl_width(fitcl_accessed_type(access))
               : 0;
}

typedef struct cost {
    double scalar, vector;
    double loss; /* the greatest that one instruction causes to vectors */
    const source_place *loser;
} cost;

static void note_loss(cost *total, double loss, const source_place *place)
{
    if (loss > total->loss && place) {
        total->loss = loss;
        total->loser = place;
    }
}

static cost of_instruction(const instruction *at, size_t vector_bytes)
{
    fitcl_type type = at->op == OP_STORE        ? fitcl_accessed_type(at)
                      : fitcl_is_comparison(at) ? at->operands[0]->type
                                                : at->type;
    double lanes = (double)vector_bytes /
                   (type && fitcl_width(type) > sizeof(float) ? sizeof(double) : sizeof(float));
    bool is_lookup = fitcl_is_access(at) && at->operands[INDEX]->varies;
    double weight = is_lookup ? 1 : fitcl_weight(at);
    cost found = {.scalar = weight * SCALAR_OPERATION,
                  .vector = (weight + (at->op == OP_SET)) * VECTOR_OPERATION / lanes};
    if (!fitcl_is_individual(at) && !is_lookup)
        found.vector = found.scalar / lanes / 2;
    else if (fitcl_choices_of(at, vector_bytes))
        found.vector *= 1.5 * (double)fitcl_choices_of(at, vector_bytes);
    else if (is_lookup)
        found.vector = at->op == OP_STORE ? SCATTERED_LANE : GATHERED_LANE;
    else if (fitcl_goes_by_lane(at))
        found.vector = found.scalar + GATHERED_LANE;
    return found;
}

static bool tests_reals(const instruction *test, unsigned depth)
{
    if (test->op == OP_NOT || test->op == OP_AND || test->op == OP_OR)
        return depth && tests_reals(test->operands[0], depth - 1);
    return fitcl_is_comparison(test) && fitcl_type_is_real(test->operands[0]->type);
}

/* How often a scalar takes the costlier way. A model tests its reals mostly to skip a rare case. */
static double share_of_work(const instruction *branch)
{
    return branch->divides && tests_reals(branch->operands[0], 8) ? 0.875 : 0.5;
}

static cost of_list(const instruction_list *list, size_t vector_bytes)
{
    cost total = {0},
         share = {.scalar = 1, .vector = 1}; /* of the passes through the list that get this far */
    for (const instruction *at = list ? list->first : NULL; at; at = at->next) {
        cost own = of_instruction(at, vector_bytes), body = of_list(at->body, vector_bytes);
        cost otherwise = of_list(at->otherwise, vector_bytes);
        bool divides = at->divides;
        double passes = fitcl_likely_passes(at);
        note_loss(&total,
                  divides && (at->op == OP_IF || at->op == OP_LOOP)
                      ? passes * (body.vector + otherwise.vector) / 4
                      : own.vector - own.scalar,
                  at->place);
        note_loss(&total, passes * body.loss, body.loser);
        note_loss(&total, otherwise.loss, otherwise.loser);
        if (at->op == OP_IF) {
            bool leaves_loop = !fitcl_falls_through(at->body) && at->body->last->op == OP_EXIT &&
                               at->body->last->target->op == OP_LOOP;
            own.scalar += share_of_work(at) * fmax(body.scalar, otherwise.scalar) +
                          (1 - share_of_work(at)) * fmin(body.scalar, otherwise.scalar) +
                          (divides && !leaves_loop ? UNSURE_BRANCH : 0);
            own.vector += (body.vector + otherwise.vector) / (divides ? 1 : 2);
        } else if (at->op == OP_LOOP) {
            own.scalar += passes * body.scalar + (divides ? LOOP_END : 0);
            own.vector += passes * body.vector * (divides ? SLOWEST_LANE : 1);
        } else {
            own.scalar += body.scalar;
            own.vector += body.vector;
        }
        total.scalar += share.scalar * own.scalar;
        total.vector += share.vector * own.vector;
        /* Of the cases of a switch, a scalar runs one. */
        if (at->op == OP_IF && at->body->last && at->body->last->op == OP_EXIT &&
            at->body->last->target->op == OP_BLOCK)
            share = (cost){.scalar = share.scalar * share_of_work(at),
                           .vector = share.vector / (divides ? 1 : 2)};
    }
    return total;
}

vector_gain fitcl_estimate_gain(const program *code, size_t vector_bytes)
{
    enum { HIGHEST_GAIN = 100 };
    cost total = of_list(&code->body, vector_bytes);
    return (vector_gain){total.scalar < HIGHEST_GAIN * total.vector ? total.scalar / total.vector
                                                                    : HIGHEST_GAIN,
                         total.loser};
}
