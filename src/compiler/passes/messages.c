/*
 * Takes out the output that only a fault can follow, as in `printf("bad %d", k); exit(1);`, since
 * output keeps individuals from sharing a work-item. The guard of that fault quotes the text
 * instead, and reports the first number in it as its index.
 */
#include "compiler/passes/passes.h"

#include <string.h>

enum { LONGEST_MESSAGE = 200, HEAVIEST_ARM = 12 };

static bool is_output(const instruction *at)
{
    return at->op == OP_PRINT || (at->op == OP_REFUSE && at->refusal.is_output);
}

/* Guards of these kinds have no use for their index. */
static bool always_stops(const instruction *at)
{
    return at->op == OP_GUARD && fitcl_equals(at->operands[FAILS], 1) &&
           fitcl_is_deliberate(at->site);
}

bool fitcl_is_left_for_outside(const instruction *construct)
{
    FOR_EACH_WITHIN (at, construct)
        if (at->op == OP_EXIT && at->target->position < construct->position)
            return true;
    return false;
}

typedef struct quoter {
    link_table faults; /* that is certain from the end of a construct */
    link_table pieces; /* lead from a fault through the output before it */
    mark_table is_quoted;
} quoter;

/* Goes backwards, and returns a fault if one is certain from the start of the list. */
static instruction *find_fault(const quoter *self, const instruction_list *list, instruction *fault)
{
    for (instruction *at = list->last; at; at = at->previous) {
        if (is_output(at) && fault) {
            fitcl_chain(self->pieces, fault, at);
            NOTE(self->is_quoted, at) = true;
        } else if (always_stops(at) || fitcl_is_dead_end(at)) {
            fault = at;
        } else if (at->op == OP_EXIT) {
            fault = NOTE(self->faults, at->target);
        } else if (at->op == OP_IF) {
            instruction *other = find_fault(self, at->otherwise, fault);
            fault = find_fault(self, at->body, fault);
            fault = other ? fault : NULL;
        } else if (at->body) {
            NOTE(self->faults, at) = fault;
            bool may_escape = fault && at->op == OP_LOOP && fitcl_is_left_for_outside(at);
            fault = find_fault(self, at->body, may_escape ? NULL : fault);
        }
    }
    return fault;
}

instruction *fitcl_rest_of_line(const instruction *print)
{
    if (strlen(print->print.format) && strrchr(print->print.format, '\0')[-1] == '\n')
        return (instruction *)print;
    instruction *next = print->next;
    while (next && next->op <= OP_LOAD)
        next = next->next;
    return next && next->op == OP_PRINT ? next : NULL;
}

bool fitcl_is_warning(const instruction *print)
{
    const instruction *outer = print->list->owner;
    while (outer && !(outer->op == OP_IF && outer->divides))
        outer = outer->list->owner;
    return outer && fitcl_rest_of_line(print);
}

typedef struct quotation {
    char text[LONGEST_MESSAGE];
    size_t length;
} quotation;

static bool is_full(const quotation *self)
{
    return self->length + 1 == sizeof self->text;
}

/* On one line. */
static void add_text(quotation *self, const char *text, size_t most)
{
    for (; most-- && *text && !is_full(self); text++) {
        bool is_blank = (unsigned char)*text <= ' ';
        if (!is_blank || (self->length && self->text[self->length - 1] != ' '))
            self->text[self->length++] = (char)(is_blank ? ' ' : *text);
    }
}

static void add_string(quotation *self, const instruction *index, const instruction *address)
{
    const object *text = address && fitcl_is_constant(address) ? address->object : NULL;
    if (text && !text->stores && text->image_bytes && fitcl_equals(index, 0))
        add_text(self, (const char *)text->image, text->image_bytes);
    else
        add_text(self, "...", SIZE_MAX);
}

/* An index has room for an int, or for the upper half of a double. */
static bool is_reportable(const instruction *piece)
{
    fitcl_type type = piece->operands[0]->type;
    return fitcl_type_is_real(type) ||
           (type == FITCL_I32 &&
            strchr("diu", piece->print.format[strlen(piece->print.format) - 1]));
}

static void report_number(program *code, instruction *guard, fault_site *site,
                          const instruction *piece)
{
    instruction *value = piece->operands[0];
    fitcl_insert_before(code, guard);
    site->number = strchr(piece->print.format, 'u') ? FITCL_U32 : FITCL_I32;
    if (fitcl_type_is_real(value->type)) {
        site->number = value->type;
        value = fitcl_compute(code, OP_REINTERPRET,
                              value->type == FITCL_F64 ? FITCL_I64 : FITCL_I32, value, NULL, NULL);
        value = fitcl_with(code, OP_SHIFT_RIGHT, value, value->type == FITCL_I64 ? 32 : 0);
    }
    guard->operands[INDEX] = fitcl_convert(code, value, FITCL_I32);
}

static void quote(program *code, instruction *guard, link_table pieces)
{
    fault_site *site = NEW(code->space, fault_site);
    quotation *message = NEW(code->space, quotation);
    *site = *guard->site;
    bool was_certain = true;
    for (instruction *piece = NOTE(pieces, guard); piece; piece = NOTE(pieces, piece)) {
        instruction *value = piece->operands[0];
        bool is_certain = fitcl_contains(piece->list, guard);
        add_text(message, is_certain ? "]" : "[", is_certain != was_certain);
        was_certain = is_certain;
        if (piece->op == OP_REFUSE) {
            add_string(message, value, piece->operands[ADDRESS]);
        } else if (!value) {
            add_text(message, piece->print.format + (strcmp(piece->print.format, "%%") == 0),
                     SIZE_MAX);
        } else if (site->number || !is_certain || !is_reportable(piece) || is_full(message)) {
            add_text(message, "...", SIZE_MAX);
        } else {
            site->number_at = message->length;
            add_text(message, "#", SIZE_MAX);
            report_number(code, guard, site, piece);
        }
    }
    add_text(message, "]", !was_certain);
    if (message->length && message->text[message->length - 1] == ' ')
        message->text[--message->length] = 0;
    site->message = message->length ? message->text : NULL;
    guard->site = site;
}

/* `if (bad) exit(1);` is a guard like any other, and so does not part the individuals. */
static void make_guard(program *code, instruction *branch, bool in_body)
{
    instruction_list *arm = in_body ? branch->body : branch->otherwise;
    instruction *guard = arm->first;
    for (unsigned weight = 0;
         guard && weight <= HEAVIEST_ARM && (guard->op == OP_GET || fitcl_is_harmless(code, guard));
         guard = guard->next)
        weight += fitcl_weight(guard);
    if (!guard || !always_stops(guard))
        return;
    fitcl_insert_before(code, branch);
    guard->operands[FAILS] =
        in_body ? branch->operands[0] : fitcl_unary(code, OP_NOT, branch->operands[0]);
    fitcl_move(arm->first, guard->next, branch->list, branch);
    branch->operands[0] = fitcl_integer(code, TYPE_TRUTH, !in_body);
}

bool fitcl_quote_messages(program *code)
{
    const quoter self = {NEW_TABLE(code), NEW_TABLE(code), NEW_TABLE(code)};
    find_fault(&self, &code->body, NULL);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code)
        if (always_stops(at) && NOTE(self.pieces, at))
            quote(code, at, self.pieces);
    FOR_EACH_INSTRUCTION (at, code) {
        changed |= always_stops(at) || is_output(at);
        if (!is_output(at))
            continue;
        bool is_quoted = NOTE(self.is_quoted, at),
             is_for_errors = at->op == OP_PRINT && at->print.is_for_errors;
        if (!is_quoted && is_for_errors && !code->omitted_output)
            code->omitted_output = at->place;
        if (is_quoted || is_for_errors)
            fitcl_unlink(at);
        else if (at->op == OP_REFUSE)
            at->operands[INDEX] = at->operands[ADDRESS] = NULL, at->refusal.is_output = false;
    }
    FOR_EACH_INSTRUCTION (at, code)
        for (int arm = 0; arm < 2 && at->op == OP_IF && !fitcl_is_constant(at->operands[0]); arm++)
            make_guard(code, at, arm);
    return changed;
}
