/* Gives an array its first content, as far as an individual may read that. */
#include "base/checked.h"
#include "compiler/memory/memory.h"

enum { MOST_RUNS = 4, PATIENCE = 1 << 14 };

typedef struct usage {
    unsigned types; /* bits by fitcl_type */
    unsigned first, last;
    object *source; /* of all its fillings */
} usage;

/* The elements from `first` on, `stride` apart, that lie before `end`. */
typedef struct run {
    size_t first, end, stride;
} run;

typedef struct filling {
    struct filling *next;
    object *array;
    object **source; /* a table with its image, once one is needed */
    fitcl_type type;
    run runs[MOST_RUNS];
    size_t count;
} filling;

static object *source_of(program *code, const filling *job)
{
    const object *array = job->array;
    if (!*job->source)
        *job->source = fitcl_new_table(
            code, array->name, array->image, array->image_bytes,
            fitcl_min(fitcl_round_up(array->image_bytes, sizeof(int64_t)), array->bytes));
    return *job->source;
}

static void write_run(program *code, const filling *job, run part, bool copies)
{
    if (part.first >= part.end)
        return;
    size_t count = fitcl_divide_up(part.end - part.first, part.stride);
    instruction *counter = count > 1 ? fitcl_open_count(code, count) : fitcl_int(code, 0);
    instruction *index =
        fitcl_with(code, OP_ADD, fitcl_with(code, OP_MULTIPLY, counter, (int64_t)part.stride),
                   (int64_t)part.first);
    fitcl_store(code, job->array, index,
                copies ? fitcl_load(code, source_of(code, job), job->type, index)
                       : fitcl_integer(code, job->type, 0));
    if (count > 1)
        fitcl_close_count(code, counter);
}

static void fill_run(program *code, const filling *job, run whole)
{
    size_t imaged =
        fitcl_min(fitcl_divide_up(job->array->image_bytes, fitcl_width(job->type)), whole.end);
    size_t behind =
        whole.first + fitcl_round_up(imaged - fitcl_min(imaged, whole.first), whole.stride);
    write_run(code, job, (run){whole.first, imaged, whole.stride}, true);
    write_run(code, job, (run){behind, whole.end, whole.stride}, false);
}

/* Too many become one, with the widest stride that meets all elements. */
static size_t find_runs(const uint64_t *early, size_t length, run *runs)
{
    size_t count = 0;
    run all = {0};
    for (size_t i = 0; i < length; i++) {
        if (!fitcl_has_bit(early, i))
            continue;
        if (!count || i > all.end)
            count++;
        if (count <= MOST_RUNS)
            runs[count - 1] = (run){i == all.end && i ? runs[count - 1].first : i, i + 1, 1};
        all.first = all.end ? all.first : i;
        all.stride = (size_t)fitcl_common_divisor((int64_t)(i - all.first), (int64_t)all.stride);
        all.end = i + 1;
    }
    if (count > MOST_RUNS)
        *runs = all;
    return count > MOST_RUNS ? 1 : count;
}

static filling *plan_filling(program *code, const bounds_at *known, object *array, usage *used,
                             fitcl_type type)
{
    const instruction *declaration = array->declaration;
    size_t length = array->bytes / fitcl_width(type);
    /* What is allocated may also be reached from elsewhere, as may what a jump has passed. */
    bool stays_behind = used->first > declaration->position && used->last < declaration->list->end;
    const uint64_t *early =
        stays_behind
            ? fitcl_find_early_reads(code->space, &(read_question){array, type, declaration->next,
                                                                   used->last, known, PATIENCE})
            : NULL;
    filling *made = NEW(code->space, filling);
    *made = (filling){.array = array,
                      .source = &used->source,
                      .type = type,
                      .runs = {{0, length, 1}},
                      .count = 1};
    if (early)
        made->count = find_runs(early, length, made->runs);
    return made;
}

static bool needs_filling(const object *array)
{
    return array && array->home == HOME_PRIVATE && array->starts_filled && array->declaration;
}

bool fitcl_fill_arrays(program *code)
{
    const SIDE_TABLE(usage) usages = NEW_TABLE(code);
    const bounds_at *known = NULL;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!fitcl_is_access(at) || !needs_filling(at->object))
            continue;
        known = known ? known : fitcl_find_bounds(code);
        usage *used = &NOTE(usages, at->object);
        const instruction *loop = fitcl_loop_since(at, at->object->declaration->position);
        *used = (usage){used->types | 1U << fitcl_accessed_type(at),
                        used->first ? used->first : at->position, (loop ? loop : at)->end, NULL};
    }
    /* The search relies on positions, which new instructions lack. */
    filling *fillings = NULL, **end = &fillings;
    for (object *each = code->objects; each; each = each->next)
        for (fitcl_type type = FITCL_F32; needs_filling(each) && type < TYPE_TRUTH; type++)
            if (NOTE(usages, each).types >> type & 1)
                end = &(*end = plan_filling(code, known, each, &NOTE(usages, each), type))->next;
    for (const filling *each = fillings; each; each = each->next) {
        fitcl_insert_before(code, each->array->declaration);
        fitcl_insert_after(code, each->array->declaration);
        for (size_t i = 0; i < each->count; i++)
            fill_run(code, each, each->runs[i]);
    }
    for (const filling *each = fillings; each; each = each->next) {
        each->array->starts_filled = false;
        each->array->image_bytes = 0;
    }
    return fillings;
}
