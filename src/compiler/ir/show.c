/* The program as text for people: see FITCL_SHOW_IR in docs/compiler.md. */
#include "compiler/ir/builtins.h"
#include "compiler/ir/ir.h"

#include <inttypes.h>
#include <string.h>

/* clang-format off */
static const char *const operation_names[] = {
    [OP_COPY] = "copy", [OP_CONVERT] = "convert", [OP_REINTERPRET] = "reinterpret",
    [OP_NEGATE] = "negate", [OP_NOT] = "not", [OP_ADD] = "add", [OP_SUBTRACT] = "subtract",
    [OP_MULTIPLY] = "multiply", [OP_DIVIDE] = "divide", [OP_REMAINDER] = "remainder",
    [OP_AND] = "and", [OP_OR] = "or", [OP_XOR] = "xor", [OP_SHIFT_LEFT] = "shift_left",
    [OP_SHIFT_RIGHT] = "shift_right", [OP_EQUAL] = "equal", [OP_UNEQUAL] = "unequal",
    [OP_LESS] = "less", [OP_AT_MOST] = "at_most", [OP_FUSED] = "fused", [OP_SELECT] = "select",
    [OP_BUILTIN] = "call", [OP_ROW] = "row", [OP_FAILED] = "failed", [OP_THREAD] = "thread",
    [OP_DRAW] = "draw", [OP_GENE] = "gene", [OP_EXTENT] = "extent", [OP_ANY] = "any",
    [OP_GET] = "get", [OP_LOAD] = "load", [OP_DECLARE] = "declare", [OP_SET] = "set",
    [OP_STORE] = "store", [OP_BOUND] = "bound", [OP_VIEW] = "view", [OP_GUARD] = "guard",
    [OP_RESULT] = "result", [OP_PRINT] = "print", [OP_REFUSE] = "refuse", [OP_MEET] = "meet",
    [OP_FETCH] = "fetch", [OP_WALK_START] = "walk_start", [OP_WALK_ON] = "walk_on", [OP_IF] = "if",
    [OP_BLOCK] = "block", [OP_LOOP] = "loop", [OP_EXIT] = "exit",
};
/* clang-format on */

static void show_operand(fitcl_text *text, const instruction *value)
{
    if (!fitcl_is_constant(value))
        fitcl_text_printf(text, " t%u", value->position);
    else if (value->object)
        fitcl_text_printf(text, " &%s.%u", value->object->name, value->object->address);
    else if (fitcl_type_is_real(value->type))
        fitcl_text_printf(text, " %.*g", value->type == FITCL_F32 ? 9 : 17, value->real);
    else
        fitcl_text_printf(text, " %" PRId64, value->integer);
}

/* Each has the name of its field. */
#define FLAG(of, field) fitcl_text_printf(text, "%s", (of).field ? " " #field : "")
#define NUMBER(of, field) show_number(text, #field, (int64_t)(of).field)

static void show_number(fitcl_text *text, const char *name, int64_t number)
{
    if (number)
        fitcl_text_printf(text, " %s=%" PRId64, name, number);
}

/* On one line. */
static void show_words(fitcl_text *text, const char *words)
{
    if (words)
        fitcl_text_printf(text, " \"%.*s\"", (int)strcspn(words, "\n"), words);
}

static void show_facts(fitcl_text *text, const instruction *at)
{
    FLAG(*at, varies), FLAG(*at, divides), FLAG(*at, needs_mask);
    if (fitcl_is_arithmetic(at))
        FLAG(at->arithmetic, is_bounded), FLAG(at->arithmetic, is_index),
            FLAG(at->arithmetic, is_steady);
    else if (at->op == OP_SELECT)
        FLAG(at->choice, is_clamp), FLAG(at->choice, is_unsure);
    else if (at->op == OP_GENE)
        FLAG(at->gene, is_near), NUMBER(at->gene, distance);
    else if (at->op == OP_WALK_START || at->op == OP_WALK_ON)
        NUMBER(at->walk, span);
    else if (at->op == OP_SET)
        FLAG(at->set, is_fresh);
    else if (at->op == OP_LOAD || at->op == OP_STORE)
        NUMBER(at->access, kind), FLAG(at->access, view);
    else if (at->op == OP_BOUND)
        show_words(text, at->bound.pointer), NUMBER(at->bound, step_bytes);
    else if (at->op == OP_VIEW)
        NUMBER(at->view, kind);
    else if (at->op == OP_GUARD)
        show_words(text, at->site->name), NUMBER(*at->site, kind);
    else if (at->op == OP_PRINT)
        show_words(text, at->print.format), FLAG(at->print, is_for_errors);
    else if (at->op == OP_REFUSE)
        show_words(text, at->refusal.cause), FLAG(at->refusal, is_output);
    else if (at->op == OP_IF)
        FLAG(at->branch, is_rare);
    else if (at->op == OP_BLOCK)
        show_words(text, at->block.function), FLAG(at->block, is_sealed), FLAG(at->block, is_part),
            FLAG(at->block, is_apart);
    else if (at->op == OP_LOOP)
        NUMBER(at->loop, passes), NUMBER(at->loop, unrolling), FLAG(at->loop, is_walk),
            FLAG(at->loop, is_implied);
    else if (at->op == OP_EXIT)
        FLAG(*at, is_optional);
}

static void show_object(fitcl_text *text, const object *shown)
{
    static const char *const homes[] = {"private", "local", "scratch", "constant",
                                        "tables",  "data",  "genome"};
    fitcl_text_printf(text, "  %s %s.%u", homes[shown->home], shown->name, shown->address);
    NUMBER(*shown, bytes), FLAG(*shown, starts_filled), NUMBER(*shown, image_bytes),
        FLAG(*shown, is_given), NUMBER(*shown, data_set);
    NUMBER(*shown, leaf_types), FLAG(*shown, is_allocated), FLAG(*shown, is_mixed),
        FLAG(*shown, is_punned), FLAG(*shown, is_joint), FLAG(*shown, unseen);
    FLAG(*shown, holds_addresses), FLAG(*shown, is_linked), FLAG(*shown, instances);
    FLAG(*shown, varies), FLAG(*shown, is_shared), FLAG(*shown, is_listed), NUMBER(*shown, offset),
        NUMBER(*shown, pitch), NUMBER(*shown, used_types);
    fitcl_text_printf(text, "\n");
}

static void show_instruction(fitcl_text *text, const instruction *at)
{
    if (at->type)
        fitcl_text_printf(text, "t%u: %s = ", at->position,
                          at->type == TYPE_TRUTH ? "bool" : fitcl_type_kernel_name(at->type));
    fitcl_text_printf(text, "%s", operation_names[at->op]);
    if (at->op == OP_BLOCK || at->op == OP_LOOP || at->op == OP_EXIT)
        fitcl_text_printf(text, " L%u", (at->op == OP_EXIT ? at->target : at)->position);
    if (at->op == OP_BUILTIN || at->op == OP_DRAW)
        fitcl_text_printf(text, " %s", at->builtin->name);
    if (at->variable)
        fitcl_text_printf(text, " %s.%u", at->variable->name ? at->variable->name : "v",
                          at->variable->id);
    if (at->object)
        fitcl_text_printf(text, " %s.%u[]", at->object->name, at->object->address);
    for (size_t i = 0; i < OPERANDS; i++)
        if (at->operands[i])
            show_operand(text, at->operands[i]);
    show_facts(text, at);
    if (at->place && (at->op == OP_LOOP || at->op == OP_GUARD))
        fitcl_text_printf(text, "  (line %u)", at->place->line);
    fitcl_text_printf(text, "\n");
}

static void show_list(fitcl_text *text, const instruction_list *list, int indent)
{
    for (const instruction *at = list->first; at; at = at->next) {
        fitcl_text_printf(text, "%*s", indent, "");
        show_instruction(text, at);
        if (at->body)
            show_list(text, at->body, indent + 2);
        if (at->otherwise && at->otherwise->first) {
            fitcl_text_printf(text, "%*selse\n", indent, "");
            show_list(text, at->otherwise, indent + 2);
        }
    }
}

void fitcl_show_program(const program *code, fitcl_text *text)
{
    for (const object *each = code->objects; each; each = each->next)
        if (each->bytes || each->declaration)
            show_object(text, each);
    show_list(text, &code->body, 2);
}
