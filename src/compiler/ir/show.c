/* The program as text for people: see FITCL_SHOW_IR in docs/compiler.md. */
#include "compiler/ir/builtins.h"
#include "compiler/ir/ir.h"

#include <inttypes.h>

static const char *const operation_names[] = {
    [OP_COPY] = "copy",
    [OP_CONVERT] = "convert",
    [OP_REINTERPRET] = "reinterpret",
    [OP_NEGATE] = "negate",
    [OP_NOT] = "not",
    [OP_ADD] = "add",
    [OP_SUBTRACT] = "subtract",
    [OP_MULTIPLY] = "multiply",
    [OP_DIVIDE] = "divide",
    [OP_REMAINDER] = "remainder",
    [OP_AND] = "and",
    [OP_OR] = "or",
    [OP_XOR] = "xor",
    [OP_SHIFT_LEFT] = "shift_left",
    [OP_SHIFT_RIGHT] = "shift_right",
    [OP_EQUAL] = "equal",
    [OP_UNEQUAL] = "unequal",
    [OP_LESS] = "less",
    [OP_AT_MOST] = "at_most",
    [OP_FUSED] = "fused",
    [OP_SELECT] = "select",
    [OP_BUILTIN] = "call",
    [OP_ROW] = "row",
    [OP_FAILED] = "failed",
    [OP_THREAD] = "thread",
    [OP_DRAW] = "draw",
    [OP_GENE] = "gene",
    [OP_EXTENT] = "extent",
    [OP_ANY] = "any",
    [OP_GET] = "get",
    [OP_LOAD] = "load",
    [OP_DECLARE] = "declare",
    [OP_SET] = "set",
    [OP_STORE] = "store",
    [OP_BOUND] = "bound",
    [OP_VIEW] = "view",
    [OP_GUARD] = "guard",
    [OP_RESULT] = "result",
    [OP_PRINT] = "print",
    [OP_REFUSE] = "refuse",
    [OP_MEET] = "meet",
    [OP_FETCH] = "fetch",
    [OP_WALK_START] = "walk_start",
    [OP_WALK_ON] = "walk_on",
    [OP_IF] = "if",
    [OP_BLOCK] = "block",
    [OP_LOOP] = "loop",
    [OP_EXIT] = "exit",
};

static void show_operand(fitcl_text *text, const instruction *value)
{
    if (!fitcl_is_constant(value))
        fitcl_text_printf(text, " t%u", value->position);
    else if (value->object)
        fitcl_text_printf(text, " &%s.%u", value->object->name, value->object->number);
    else if (fitcl_type_is_real(value->type))
        fitcl_text_printf(text, " %.*g", value->type == FITCL_F32 ? 9 : 17, value->real);
    else
        fitcl_text_printf(text, " %" PRId64, value->integer);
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
                          at->variable->number);
    if (at->object)
        fitcl_text_printf(text, " %s.%u[]", at->object->name, at->object->number);
    for (size_t i = 0; i < OPERANDS; i++)
        if (at->operands[i])
            show_operand(text, at->operands[i]);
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
    show_list(text, &code->body, 2);
}
