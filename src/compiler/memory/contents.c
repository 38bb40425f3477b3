/* What the trace knows of memory: for each object, what its image and each kind of store put where.
 */
#include "base/checked.h"
#include "compiler/memory/trace.h"

#include <string.h>

/* Further accesses count as reaching the whole object, so that a load takes no longer to trace. */
enum { MOST_CELLS = 256 };

typedef struct cell {
    struct cell *next;
    footprint place;
    fitcl_type type;
    bool overlays; /* see fitcl_may_overlay */
    knowledge held;
} cell;

typedef struct cell_list {
    cell *first;
    size_t count;
} cell_list;

typedef struct contents {
    cell_list written, scanned, read;
    object *table;
} contents;

static contents *contents_of(const tracer *self, const object *holder)
{
    contents **own = &NOTE(self->contents, holder);
    return *own ? *own : (*own = BORROW(self->code->space, contents));
}

static cell wanted_by(const tracer *self, const instruction *access, const object *reached)
{
    return (cell){.place = fitcl_footprint_of(self, access),
                  .type = fitcl_accessed_type(access),
                  .overlays = fitcl_may_overlay(access, reached)};
}

static cell *find_or_add(const tracer *self, cell_list *all, cell wanted)
{
    if (all->count >= MOST_CELLS)
        wanted.place = (footprint){0, INT32_MAX, wanted.place.width, wanted.place.width};
    for (cell *each = all->first; each; each = each->next)
        if (each->type == wanted.type && each->overlays == wanted.overlays &&
            memcmp(&each->place, &wanted.place, sizeof each->place) == 0)
            return each;
    wanted.next = all->first;
    all->count++;
    return all->first = memcpy(BORROW(self->code->space, cell), &wanted, sizeof wanted);
}

void fitcl_trace_store(tracer *self, const instruction *store, object *reached)
{
    cell *own =
        find_or_add(self, &contents_of(self, reached)->written, wanted_by(self, store, reached));
    const knowledge value = fitcl_knowledge_of(self, store->operands[STORED]);
    self->changes += fitcl_learn(self, &own->held, &value);
}

/* Numbers of different types lie apart, unless something overlays them. */
static bool may_meet(const cell *a, const cell *b)
{
    return fitcl_footprints_meet(a->place, b->place) &&
           (a->overlays || b->overlays || fitcl_array_type(a->type) == fitcl_array_type(b->type));
}

/* What is left of a number that is read as another type. */
static knowledge blurred(knowledge known)
{
    return (knowledge){true, .numbers = ANY_NUMBER, .targets = known.targets, .may_stray = true};
}

typedef struct scan {
    const tracer *trace;
    const object *holder;
    fitcl_type type;
    instruction seen; /* a constant that is used again, since a table may be long */
    knowledge found;
} scan;

/* Returns false if no further number could add anything. */
static bool scan_number(scan *self, size_t offset)
{
    program *code = self->trace->code;
    size_t width = fitcl_width(self->type);
    knowledge *found = &self->found;
    int64_t bits = 0;
    if (offset < self->holder->image_bytes)
        memcpy(&bits, self->holder->image + offset,
               fitcl_min(width, self->holder->image_bytes - offset));
    if (found->is_reached && bits == self->seen.integer)
        return true;
    bool may_be_address = self->holder->holds_addresses && self->type == FITCL_I32;
    const object *named = may_be_address ? fitcl_state_object(code, bits) : NULL;
    bool is_new = !found->is_reached || (named && named != self->seen.object);
    self->seen.integer = bits;
    self->seen.object = (object *)named;
    for (const target *each = found->targets; is_new && each; each = each->next)
        is_new = each->reached != named;
    knowledge added = {true,
                       .numbers = may_be_address ? fitcl_progression_of((int32_t)bits) : ANY_NUMBER,
                       .may_stray = !named};
    if (is_new)
        added = fitcl_knowledge_of(
            self->trace, fitcl_image_element(code, self->holder, self->type, offset / width));
    found->falls = 0;
    fitcl_learn(self->trace, found, &added);
    return may_be_address || found->constant;
}

static knowledge scan_image(const tracer *self, const object *holder, footprint place,
                            fitcl_type type)
{
    scan state = {self, holder, type, .found = {0}};
    if (!holder->image_bytes)
        return fitcl_knowledge_of(self, fitcl_integer(self->code, type, 0));
    const instance_list *all = holder->instances;
    for (size_t i = 0; place.first >= 0 && i < (all ? all->count : 1); i++) {
        size_t start = fitcl_instance_start(holder, i);
        size_t bytes = !all          ? holder->bytes
                       : all->places ? all->places[2 * i + 1]
                                     : all->most_bytes;
        for (int64_t at = place.first; at <= place.last && at + place.width <= (int64_t)bytes;
             at += place.step ? place.step : INT32_MAX) {
            if (!scan_number(&state, start + (size_t)at))
                return state.found;
            if (start + (size_t)at >= holder->image_bytes)
                break;
        }
    }
    return state.found;
}

static knowledge first_content(const tracer *self, object *holder, const cell *read)
{
    /* A single number is read at once, and so need not be remembered. */
    cell single = *read;
    cell *own = read->place.step || holder->instances
                    ? find_or_add(self, &contents_of(self, holder)->scanned, *read)
                    : &single;
    if (own->held.is_reached)
        return own->held;
    own->held = scan_image(self, holder, own->place, read->type);
    if (holder->holds_addresses && read->overlays && read->type != FITCL_I32) {
        const int64_t half = sizeof(int32_t);
        const footprint around = {own->place.first / half * half, own->place.last + half, half,
                                  half};
        const knowledge addresses = scan_image(self, holder, around, FITCL_I32);
        own->held = addresses.targets ? blurred(addresses) : own->held;
    }
    return own->held;
}

void fitcl_trace_load(tracer *self, const instruction *load, object *reached, knowledge *into)
{
    const cell read = wanted_by(self, load, reached);
    bool is_given = reached->home == HOME_DATA || reached->home == HOME_GENOME || reached->unseen ||
                    reached->is_given;
    const knowledge first = is_given                 ? blurred((knowledge){0})
                            : reached->starts_filled ? first_content(self, reached, &read)
                                                     : (knowledge){0};
    fitcl_learn(self, into, &first);
    for (const cell *each = contents_of(self, reached)->written.first; each; each = each->next) {
        if (!may_meet(&read, each))
            continue;
        const knowledge held = each->type == read.type ? each->held : blurred(each->held);
        into->falls = 0;
        fitcl_learn(self, into, &held);
    }
    /* It may be read before it is written. */
    into->may_stray |= !reached->starts_filled;
}

static bool meets_any(const tracer *self, const instruction *access, const object *reached,
                      const cell_list *all)
{
    const cell own = wanted_by(self, access, reached);
    for (const cell *each = all->first; each; each = each->next)
        if (may_meet(&own, each))
            return true;
    return false;
}

void fitcl_note_read(const tracer *self, const instruction *load, object *reached)
{
    find_or_add(self, &contents_of(self, reached)->read, wanted_by(self, load, reached));
}

bool fitcl_may_be_read(const tracer *self, const instruction *store, object *reached)
{
    return meets_any(self, store, reached, &contents_of(self, reached)->read);
}

bool fitcl_may_be_written(const tracer *self, const instruction *load, object *reached)
{
    return meets_any(self, load, reached, &contents_of(self, reached)->written);
}

bool fitcl_reads_image(const tracer *self, const instruction *load, object *reached)
{
    return reached->home == HOME_PRIVATE && reached->starts_filled && reached->image_bytes &&
           !fitcl_may_be_written(self, load, reached);
}

object *fitcl_image_table(const tracer *self, object *holder)
{
    contents *all = contents_of(self, holder);
    if (!all->table)
        all->table = fitcl_new_table(self->code, holder->name, holder->image, holder->image_bytes,
                                     holder->bytes);
    return all->table;
}

const target *fitcl_stored_targets(const tracer *self, const object *holder)
{
    knowledge found = {0};
    for (const cell *each = contents_of(self, holder)->written.first; each; each = each->next)
        fitcl_learn(self, &found, &each->held);
    return found.targets;
}
