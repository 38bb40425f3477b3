/*
 * Finds the least and the greatest value of each integer, and from them the tests whose outcome is
 * certain, guards among them, and the arithmetic that cannot overflow.
 *
 * A variable has one range for its whole life. A value's range narrows behind each test of it. The
 * program is swept until no variable grows; one that has grown after being read grows to its limit.
 */
#include "compiler/passes/passes.h"

#include <limits.h>

enum { MOST_SWEEPS = 8, DEEPEST_FACT = 8 };

__extension__ typedef __int128 wide;

typedef struct range {
    wide low, high; /* empty where low > high */
} range;

typedef struct held_range {
    range all, next;         /* `next` gathers the writes of this sweep */
    range first;             /* what its first write gives it */
    const instruction *read; /* the first of this sweep that is still in sight */
    range since;             /* the writes behind that */
    bool was_read;
} held_range;

typedef struct fact {
    struct fact *earlier;
    range *changed, before;
} fact;

/* Of all the numbers of one type in a constant object, which saves a second look. */
typedef struct table_range {
    range all;
    fitcl_type type;
} table_range;

typedef struct surveyor {
    program *code;
    bounds_at *noted; /* by position; may be NULL */
    held_range *variables;
    range *values; /* by position */
    SIDE_TABLE(table_range) tables;
    fact *facts, *spare;
    bool grew, is_settled, applies;
} surveyor;

static const range nothing = {1, 0};

static range limits_of(fitcl_type type)
{
    wide count = (wide)1 << (type == TYPE_TRUTH ? 1 : CHAR_BIT * fitcl_width(type));
    return fitcl_is_signed(type) ? (range){-count / 2, count / 2 - 1} : (range){0, count - 1};
}

static wide least(wide a, wide b)
{
    return a < b ? a : b;
}

static wide greatest(wide a, wide b)
{
    return a > b ? a : b;
}

static range joined(range a, range b)
{
    return a.low > a.high   ? b
           : b.low > b.high ? a
                            : (range){least(a.low, b.low), greatest(a.high, b.high)};
}

/* Only code that is never reached has nothing in common, and then keeps the first. */
static range shared(range a, range b)
{
    const range both = {greatest(a.low, b.low), least(a.high, b.high)};
    return both.low <= both.high ? both : a;
}

static bool lies_within(range inner, range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

static range range_of(const surveyor *self, const instruction *value)
{
    if (!fitcl_is_constant(value))
        return self->values[value->position];
    wide exact = value->type == FITCL_U64 ? (wide)(uint64_t)value->integer : value->integer;
    return (range){exact, exact};
}

static void narrow(surveyor *self, const instruction *value, range to, unsigned depth)
{
    if (fitcl_is_constant(value))
        return;
    range *now = &self->values[value->position];
    to = (range){greatest(to.low, now->low), least(to.high, now->high)};
    if (to.low > to.high || lies_within(*now, to))
        return;
    fact *noted = self->spare ? self->spare : BORROW(self->code->space, fact);
    self->spare = noted->earlier;
    *noted = (fact){self->facts, now, *now};
    self->facts = noted;
    *now = to;
    const instruction *origin = value->operands[0];
    if (!depth || (value->op != OP_CONVERT && value->op != OP_ADD) ||
        fitcl_type_is_real(origin->type))
        return;
    range known = range_of(self, origin),
          added = value->op == OP_ADD ? range_of(self, value->operands[1]) : (range){0, 0};
    bool is_exact = lies_within((range){known.low + added.low, known.high + added.high},
                                limits_of(value->type));
    bool changes_sign = value->op == OP_CONVERT &&
                        fitcl_width(value->type) >= fitcl_width(origin->type) && to.low >= 0 &&
                        to.high <= limits_of(fitcl_storage_type(origin->type)).high;
    if (is_exact || changes_sign)
        narrow(self, origin, (range){to.low - added.high, to.high - added.low}, depth - 1);
}

static void forget(surveyor *self, const fact *until)
{
    while (self->facts != until) {
        fact *undone = self->facts;
        *undone->changed = undone->before;
        self->facts = undone->earlier;
        undone->earlier = self->spare;
        self->spare = undone;
    }
}

static void assume_order(surveyor *self, const instruction *lower, const instruction *upper,
                         wide gap)
{
    range low = range_of(self, lower), high = range_of(self, upper);
    narrow(self, lower, (range){low.low, high.high - gap}, DEEPEST_FACT);
    narrow(self, upper, (range){low.low + gap, high.high}, DEEPEST_FACT);
}

static void assume(surveyor *self, const instruction *test, bool holds, unsigned depth)
{
    const instruction *left = test->operands[0], *right = test->operands[1];
    narrow(self, test, (range){holds, holds}, 0);
    if (test->op == OP_NOT && depth)
        assume(self, left, !holds, depth - 1);
    for (size_t i = 0; i < 2 && depth && test->op == (holds ? OP_AND : OP_OR); i++)
        assume(self, test->operands[i], holds, depth - 1);
    if (!fitcl_is_comparison(test) || !fitcl_is_whole(left->type))
        return;
    range first = range_of(self, left), second = range_of(self, right);
    if (test->op == OP_LESS || test->op == OP_AT_MOST) {
        assume_order(self, holds ? left : right, holds ? right : left,
                     holds == (test->op == OP_LESS));
    } else if (holds == (test->op == OP_EQUAL)) {
        narrow(self, left, second, DEEPEST_FACT);
    } else if (second.low == second.high) {
        narrow(
            self, left,
            (range){first.low + (first.low == second.low), first.high - (first.high == second.low)},
            DEEPEST_FACT);
    }
}

static range range_if(surveyor *self, const instruction *value, const instruction *test, bool holds)
{
    const fact *before = self->facts;
    if (!lies_within((range){holds, holds}, range_of(self, test)))
        return nothing;
    assume(self, test, holds, DEEPEST_FACT);
    range found = range_of(self, value);
    /* `i + 1` and `i - n` as the arms of a wrap-around, and `-i` as that of an absolute value. */
    if ((value->op == OP_ADD && fitcl_is_constant(value->operands[1])) || value->op == OP_NEGATE) {
        range from = range_of(self, value->operands[0]);
        wide added = value->op == OP_ADD ? range_of(self, value->operands[1]).low : 0;
        from = value->op == OP_ADD ? (range){from.low + added, from.high + added}
                                   : (range){-from.high, -from.low};
        found = lies_within(from, found) ? from : found;
    }
    forget(self, before);
    return found;
}

static range of_product(range a, range b, range otherwise)
{
    range all = nothing;
    for (int corner = 0; corner < 4; corner++) {
        wide x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
        if (x > INT64_MAX && y > INT32_MAX)
            return otherwise;
        if (y > INT64_MAX && x > INT32_MAX)
            return otherwise;
        all = joined(all, (range){x * y, x * y});
    }
    return all;
}

static range of_bits(operation op, range a, range b, range otherwise)
{
    if (op == OP_AND && (a.low >= 0 || b.low >= 0))
        return (range){a.low == a.high && b.low == b.high ? a.low & b.low : 0,
                       a.low < 0   ? b.high
                       : b.low < 0 ? a.high
                                   : least(a.high, b.high)};
    if (a.low < 0 || b.low < 0)
        return otherwise;
    wide ones = 0;
    while (ones < greatest(a.high, b.high))
        ones = 2 * ones + 1;
    return (range){op == OP_OR ? greatest(a.low, b.low) : 0, ones};
}

static range of_comparison(operation op, range a, range b)
{
    bool are_apart = a.high < b.low || b.high < a.low, are_one = a.low == b.high && a.high == b.low;
    if (op == OP_EQUAL || op == OP_UNEQUAL)
        return op == OP_EQUAL ? (range){are_one, !are_apart} : (range){are_apart, !are_one};
    return op == OP_LESS ? (range){a.high < b.low, a.low < b.high}
                         : (range){a.high <= b.low, a.low <= b.high};
}

/* Without regard to overflow. `beyond` is what to give where nothing is known. */
static range of_arithmetic(const instruction *at, range a, range b, range beyond)
{
    switch (at->op) {
    case OP_COPY:
    case OP_CONVERT:
        return a;
    case OP_NEGATE:
        return (range){-a.high, -a.low};
    case OP_NOT:
        return at->type == TYPE_TRUTH ? (range){1 - a.high, 1 - a.low} : beyond;
    case OP_ADD:
        return (range){a.low + b.low, a.high + b.high};
    case OP_SUBTRACT:
        return (range){a.low - b.high, a.high - b.low};
    case OP_MULTIPLY:
        return of_product(a, b, beyond);
    case OP_DIVIDE:
        return b.low > 0 && b.high > 0 ? (range){least(a.low / b.low, a.low / b.high),
                                                 greatest(a.high / b.low, a.high / b.high)}
                                       : beyond;
    case OP_REMAINDER:
        return b.low >= 0 && b.high > 0 ? (range){greatest(least(a.low, 0), 1 - b.high),
                                                  least(greatest(a.high, 0), b.high - 1)}
                                        : beyond;
    case OP_SHIFT_LEFT:
        return b.low >= 0 && b.high < 32
                   ? of_product(a, (range){(wide)1 << b.low, (wide)1 << b.high}, beyond)
                   : beyond;
    case OP_SHIFT_RIGHT:
        return b.low >= 0 && b.high < 64 ? (range){least(a.low >> b.low, a.low >> b.high),
                                                   greatest(a.high >> b.low, a.high >> b.high)}
                                         : beyond;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return of_bits(at->op, a, b, beyond);
    default:
        return fitcl_is_comparison(at) ? of_comparison(at->op, a, b) : beyond;
    }
}

static range of_table(surveyor *self, const instruction *load)
{
    enum { LONGEST_SCANNED = 256 };
    size_t length = load->object ? fitcl_length_of(self->code, load) : 0;
    if (!length || load->object->home != HOME_CONSTANT || length > LONGEST_SCANNED)
        return limits_of(load->type);
    table_range *table = &NOTE(self->tables, load->object);
    if (table->type == load->type)
        return table->all;
    *table = (table_range){nothing, load->type};
    for (size_t i = 0; i < length; i++)
        table->all =
            joined(table->all,
                   range_of(self, fitcl_image_element(self->code, load->object, load->type, i)));
    return table->all;
}

static range of_variable(surveyor *self, const instruction *read)
{
    held_range *held = &self->variables[read->variable->id];
    const range limits = limits_of(read->type);
    range found = held->all.low > held->all.high ? limits : held->all;
    /* Tests of an earlier read in the same pass still hold, but for what has been written since. */
    if (held->was_read && fitcl_contains(held->read->list, read) &&
        !fitcl_loop_since(read, held->read->position)) {
        found = shared(found, joined(range_of(self, held->read), held->since));
    } else {
        held->read = read;
        held->since = nothing;
    }
    held->was_read = true;
    bounds travel;
    if (!self->is_settled || !fitcl_find_travel(read, &travel))
        return found;
    const range walked = {held->first.low + travel.low, held->first.high + travel.high};
    return lies_within(walked, limits) ? shared(found, walked) : found;
}

static range measure(surveyor *self, instruction *at)
{
    range limits = limits_of(at->type), beyond = {limits.low - 1, limits.high};
    instruction *first = at->operands[0], *second = at->operands[1];
    if (at->op == OP_GET)
        return of_variable(self, at);
    if (at->op == OP_ROW)
        return (range){0, (wide)self->code->rows - 1};
    if (at->op == OP_THREAD)
        return (range){0, (wide)self->code->threads - 1};
    if (at->op == OP_GENE && self->code->gene_type == FITCL_BIT)
        return (range){0, 1};
    if (at->op == OP_LOAD)
        return of_table(self, at);
    if (at->op == OP_SELECT)
        return joined(range_if(self, second, first, true),
                      range_if(self, at->operands[2], first, false));
    if (at->op > OP_AT_MOST || fitcl_type_is_real(first->type))
        return limits;
    range found =
        of_arithmetic(at, range_of(self, first), second ? range_of(self, second) : nothing, beyond);
    at->arithmetic.is_bounded = lies_within(found, limits);
    return at->arithmetic.is_bounded ? found : limits;
}

static void note_write(surveyor *self, const instruction *set)
{
    held_range *held = &self->variables[set->variable->id];
    range value = range_of(self, set->operands[0]), limits = limits_of(set->variable->type);
    held->next = joined(held->next, value);
    held->since = joined(held->since, value);
    if (set == set->variable->sets)
        held->first = value;
    if (self->is_settled || (held->all.low <= held->all.high && lies_within(value, held->all)))
        return;
    range all = joined(held->all, value);
    if (held->was_read)
        all = (range){all.low < held->all.low ? limits.low : all.low,
                      all.high > held->all.high ? limits.high : all.high};
    self->grew |= held->was_read;
    held->all = all;
}

static void apply(surveyor *self, instruction *at, range found)
{
    instruction *first = at->operands[0];
    if (found.low == found.high && at->op != OP_DECLARE) {
        fitcl_replace(at, fitcl_integer(self->code, at->type, (int64_t)found.low));
    } else if (at->op == OP_SELECT && range_of(self, first).low == range_of(self, first).high) {
        fitcl_replace(at, at->operands[range_of(self, first).low ? 1 : 2]);
    }
}

/* An index is computed in front of the guards of its subscripts, which narrow only its parts. */
static range range_by_now(const surveyor *self, const instruction *value, unsigned depth)
{
    const range noted = range_of(self, value), limits = limits_of(value->type);
    if (!depth || (value->op != OP_ADD && value->op != OP_MULTIPLY))
        return noted;
    const range again = of_arithmetic(value, range_by_now(self, value->operands[0], depth - 1),
                                      range_by_now(self, value->operands[1], depth - 1), limits);
    return lies_within(again, limits) ? shared(noted, again) : noted;
}

static bounds bounds_of(const surveyor *self, const instruction *value, bool is_index)
{
    if (!value || !value->type || fitcl_type_is_real(value->type))
        return (bounds){0};
    range found = range_by_now(self, value, is_index ? DEEPEST_FACT : 0);
    return (bounds){(int64_t)least(found.low, INT64_MAX), (int64_t)least(found.high, INT64_MAX)};
}

static void sweep(surveyor *self, const instruction_list *list);

static bool always_leaves(const instruction_list *arm)
{
    return !fitcl_falls_through(arm) && !(arm->last->op == OP_EXIT && arm->last->is_optional);
}

static void sweep_branch(surveyor *self, instruction *branch)
{
    instruction *test = branch->operands[0];
    range outcome = range_of(self, test);
    for (int holds = 1; holds >= 0; holds--) {
        const fact *before = self->facts;
        assume(self, test, holds, DEEPEST_FACT);
        sweep(self, holds ? branch->body : branch->otherwise);
        forget(self, before);
    }
    if (always_leaves(branch->body) || always_leaves(branch->otherwise))
        assume(self, test, !always_leaves(branch->body), DEEPEST_FACT);
    if (self->applies && outcome.low == outcome.high)
        branch->operands[0] = fitcl_integer(self->code, TYPE_TRUTH, (int64_t)outcome.low);
}

/* A counter that goes in steps, or up to `!=`, stops short of where its test alone would put it. */
static void assume_passes(surveyor *self, const counted_loop *count)
{
    wide first = count->start, last = first + (wide)(count->passes - 1) * count->step;
    narrow(self, count->counter, (range){least(first, last), greatest(first, last)}, 0);
}

static void sweep(surveyor *self, const instruction_list *list)
{
    const fact *before = self->facts;
    const counted_loop count = fitcl_count_loop(list->owner);
    for (instruction *at = list->first; at; at = at->next) {
        if (at->op == OP_IF) {
            sweep_branch(self, at);
            if (at == count.test && count.passes > 0)
                assume_passes(self, &count);
        } else if (at->body) {
            sweep(self, at->body);
        } else if (at->op == OP_GUARD) {
            assume(self, at->operands[FAILS], false, DEEPEST_FACT);
        } else if (at->op == OP_SET && !fitcl_type_is_real(at->variable->type)) {
            note_write(self, at);
        } else if (at->type && !fitcl_type_is_real(at->type)) {
            self->values[at->position] = measure(self, at);
            if (self->applies)
                apply(self, at, self->values[at->position]);
        }
        if (self->noted)
            self->noted[at->position] =
                (bounds_at){bounds_of(self, at, false),
                            {bounds_of(self, at->operands[0], fitcl_is_access(at)),
                             bounds_of(self, at->operands[1], false)}};
    }
    forget(self, before);
}

static void sweep_program(surveyor *self)
{
    self->grew = false;
    for (const variable *each = self->code->variables; each; each = each->next) {
        /* One that may be read before it is written starts as zero. */
        self->variables[each->id].next = each->life.begin ? nothing : (range){0, 0};
        self->variables[each->id].was_read = false;
    }
    sweep(self, &self->code->body);
}

/* What it finds goes into `noted`, or without that into the program. */
static void survey(program *code, bounds_at *noted)
{
    surveyor self = {.code = code,
                     .noted = noted,
                     .variables =
                         fitcl_borrow(code->space, code->variable_count + 1, sizeof(held_range)),
                     .values = fitcl_borrow(code->space, code->body.end, sizeof(range)),
                     .tables = NEW_TABLE(code),
                     .grew = true};
    for (const variable *each = code->variables; each; each = each->next)
        self.variables[each->id].all = each->life.begin ? nothing : (range){0, 0};
    for (int sweeps = 0; sweeps < MOST_SWEEPS && self.grew; sweeps++)
        sweep_program(&self);
    for (const variable *each = code->variables; each && self.grew; each = each->next)
        self.variables[each->id].all = limits_of(each->type);
    /* What is written, given ranges that hold, is a range that holds too, and mostly a tighter one.
     */
    self.is_settled = true;
    for (int sweeps = 0; sweeps < 3; sweeps++) {
        self.applies = sweeps == 2 && !noted;
        sweep_program(&self);
        for (const variable *each = code->variables; each; each = each->next)
            self.variables[each->id].all = self.variables[each->id].next;
    }
}

void fitcl_apply_ranges(program *code)
{
    survey(code, NULL);
}

const bounds_at *fitcl_find_bounds(program *code)
{
    bounds_at *noted = fitcl_borrow(code->space, code->body.end, sizeof *noted);
    survey(code, noted);
    return noted;
}
