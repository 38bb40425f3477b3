/* Types, constants and computed values. */
#include "compiler/emit/printer.h"
#include "compiler/ir/build.h"
#include "compiler/ir/builtins.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void fitcl_print_type(printer *self, fitcl_type type, bool varies)
{
    if (fitcl_is_vector(self, varies))
        PRINT(self, "fit_%ss", type == TYPE_TRUTH ? "truth" : fitcl_type_kernel_name(type));
    else
        PRINT(self, "%s", type == TYPE_TRUTH ? "bool" : fitcl_type_kernel_name(type));
}

/* Exactly, and without a radix point, which would follow the host's locale. */
static void print_real(printer *self, fitcl_type type, double value)
{
    int exponent;
    double fraction = frexp(fabs(value), &exponent);
    PRINT(self, "%s", signbit(value) ? "-" : "");
    if (isfinite(value))
        PRINT(self, "0x%" PRIx64 "p%d%s", (uint64_t)ldexp(fraction, 53), exponent - 53,
              type == FITCL_F32 ? "f" : "");
    else
        PRINT(self, "(%s)INFINITY", fitcl_type_kernel_name(type));
}

/* OpenCL's NAN may have other bits than C's. */
static void print_nan(printer *self, const instruction *constant)
{
    uint64_t bits = 0;
    fitcl_to_bytes(constant, (unsigned char *)&bits);
    PRINT(self, "as_%s(0x%" PRIx64 "%s)", fitcl_type_kernel_name(constant->type), bits,
          constant->type == FITCL_F32 ? "U" : "UL");
}

void fitcl_print_constant(printer *self, const instruction *constant)
{
    fitcl_type type = constant->type;
    if (fitcl_type_is_real(type) && isnan(constant->real))
        print_nan(self, constant);
    else if (fitcl_type_is_real(type))
        print_real(self, type, constant->real);
    else if (type == FITCL_I32 && constant->integer > INT32_MIN)
        PRINT(self, "%" PRId64, constant->integer);
    else
        PRINT(self, "(%s)0x%" PRIx64 "UL",
              type == TYPE_TRUTH ? "bool" : fitcl_type_kernel_name(type),
              (uint64_t)constant->integer);
}

void fitcl_print_operand(printer *self, const instruction *value, bool as_varying)
{
    value = fitcl_original(value);
    bool spreads = fitcl_is_vector(self, as_varying) && !value->varies;
    if (spreads) {
        PRINT(self, "(");
        fitcl_print_type(self, value->type, true);
        PRINT(self, ")(%s", value->type == TYPE_TRUTH ? "-(int)" : "");
    }
    if (value->op == OP_CONSTANT) {
        PRINT(self, "(");
        fitcl_print_constant(self, value);
        PRINT(self, ")");
    } else {
        PRINT(self, "t%u", value->position);
        fitcl_print_copy(self, value->varies);
    }
    PRINT(self, "%s", spreads ? ")" : "");
}

void fitcl_print_variable(printer *self, const variable *named)
{
    PRINT(self, "v%u", named->id);
    fitcl_print_copy(self, named->varies);
}

void fitcl_print_declaration(printer *self, const variable *named)
{
    fitcl_print_type(self, named->type, named->varies);
    PRINT(self, " ");
    fitcl_print_variable(self, named);
}

static void print_cast(printer *self, const instruction *value, fitcl_type type, bool as_varying)
{
    bool is_vector = fitcl_is_vector(self, as_varying);
    if (is_vector)
        PRINT(self, "FIT_CONVERT(%s", value->type == TYPE_TRUTH ? "-FIT_CONVERT(" : "");
    else
        PRINT(self, "(%s)", fitcl_type_kernel_name(type));
    fitcl_print_operand(self, value, as_varying);
    if (is_vector)
        PRINT(self, "%s, fit_%ss)", value->type == TYPE_TRUTH ? ", fit_ints)" : "",
              fitcl_type_kernel_name(type));
}

static const char *const symbols[] = {
    [OP_NEGATE] = "-",   [OP_NOT] = "~",      [OP_ADD] = "+",         [OP_SUBTRACT] = "-",
    [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",   [OP_REMAINDER] = "%",   [OP_AND] = "&",
    [OP_OR] = "|",       [OP_XOR] = "^",      [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>",
    [OP_EQUAL] = "==",   [OP_UNEQUAL] = "!=", [OP_LESS] = "<",        [OP_AT_MOST] = "<="};

/* Of two masks that complement each other, one has it: see FITCL_HIDDEN in cl/function/math.cl. */
static bool has_top_bit(const instruction *value)
{
    return fitcl_is_constant(value) && fitcl_is_whole(value->type) &&
           (uint64_t)value->integer >> (8 * fitcl_width(value->type) - 1) & 1;
}

/* What stands for an operator that vectors lack; NULL for the others. */
static const char *vector_function(const instruction *at)
{
    if (at->type == TYPE_TRUTH)
        return at->op == OP_NOT   ? "FIT_NOT"
               : at->op == OP_AND ? "FIT_AND"
               : at->op == OP_OR  ? "FIT_OR"
                                  : NULL;
    if (at->arithmetic.is_steady)
        return "fit_steady_divide";
    if (!fitcl_may_trap(at) || fitcl_width(at->type) != sizeof(int32_t))
        return NULL;
    return at->op == OP_DIVIDE ? "fit_quotient" : "fit_remainder";
}

/* The same where a scalar's operator is slow or inexact. */
static const char *scalar_function(const printer *self, const instruction *at)
{
    if (self->form->is_for_gpu && at->op == OP_DIVIDE && at->type == FITCL_F32)
        return "fitcl_divide_float";
    return at->arithmetic.is_index ? "fit_index_remainder" : NULL;
}

/* Signed integers wrap round unless they cannot overflow, so that no guard is reasoned away. */
static void print_term(printer *self, const instruction *at, const instruction *term)
{
    bool is_vector = fitcl_is_vector(self, at->varies);
    bool may_overflow = at->op == OP_NEGATE || (at->op >= OP_ADD && at->op <= OP_MULTIPLY);
    if (is_vector && at->op == OP_AND && has_top_bit(term)) {
        PRINT(self, "FITCL_HIDDEN(");
        fitcl_print_constant(self, term);
        PRINT(self, ")");
    } else if (may_overflow && fitcl_is_signed(at->type) && !at->arithmetic.is_bounded &&
               !is_vector) {
        print_cast(self, term, fitcl_unsigned_type(at->type), false);
    } else {
        fitcl_print_operand(self, term, at->varies);
    }
}

/* Whether it divides by a power of two whose reciprocal is a normal number too. */
static bool only_scales(const instruction *at)
{
    if (at->op != OP_DIVIDE || !fitcl_type_is_real(at->type))
        return false;
    const instruction *divisor = fitcl_original(at->operands[1]);
    int exponent, limit = at->type == FITCL_F32 ? -FLT_MIN_EXP : -DBL_MIN_EXP;
    return divisor->op == OP_CONSTANT && fabs(frexp(divisor->real, &exponent)) == 0.5 &&
           abs(exponent) <= limit;
}

static void print_arithmetic(printer *self, const instruction *at)
{
    /* NVIDIA's compiler would make that product itself, and leave it free to be fused. */
    if (self->form->is_for_gpu && only_scales(at)) {
        fitcl_print_operand(self, at->operands[0], false);
        PRINT(self, " * ");
        print_real(self, at->type, 1 / fitcl_original(at->operands[1])->real);
        return;
    }
    const char *function =
        fitcl_is_vector(self, at->varies) ? vector_function(at) : scalar_function(self, at);
    const char *symbol = function                                     ? ","
                         : at->op == OP_NOT && at->type == TYPE_TRUTH ? "!"
                                                                      : symbols[at->op];
    PRINT(self, "%s(%s", function ? function : "", at->operands[1] || function ? "" : symbol);
    print_term(self, at, at->operands[0]);
    if (at->operands[1]) {
        PRINT(self, " %s ", symbol);
        print_term(self, at, at->operands[1]);
    }
    PRINT(self, ")");
}

/* In lanes, a comparison that is still at hand chooses directly, so that a minimum is seen as one.
 */
static void print_choice(printer *self, const instruction *at)
{
    const instruction *test = at->operands[0];
    bool by_lane = fitcl_is_vector(self, test->varies);
    bool is_direct = by_lane && fitcl_is_comparison(test) && test->list == at->list &&
                     at->type != TYPE_TRUTH &&
                     fitcl_width(test->operands[0]->type) == fitcl_width(at->type) &&
                     test->operands[0]->type != TYPE_TRUTH;
    bool is_call = by_lane && !is_direct;
    if (is_call) {
        PRINT(self, "FIT_SELECT_%zu(", at->type == TYPE_TRUTH ? 1 : 8 * fitcl_width(at->type));
        fitcl_print_type(self, at->type, true);
        PRINT(self, ", ");
    }
    if (is_direct)
        print_arithmetic(self, test);
    else
        fitcl_print_operand(self, test, false);
    for (size_t i = 1; i < OPERANDS; i++) {
        PRINT(self, is_call ? ", " : i == 1 ? " ? " : " : ");
        fitcl_print_operand(self, at->operands[i], at->varies);
    }
    PRINT(self, "%s", is_call ? ")" : "");
}

/* The runtime's scalar function; in a vector, once for each lane. */
static void print_runtime_call(printer *self, const instruction *at)
{
    bool is_vector = fitcl_is_vector(self, at->varies);
    if (is_vector) {
        PRINT(self, "FIT_EACH_LANE(");
        fitcl_print_type(self, at->type, true);
        PRINT(self, ", %s", at->type == TYPE_TRUTH ? "-!!" : "");
    }
    PRINT(self, "%s(", at->builtin->name);
    for (size_t i = 0; i < OPERANDS && at->operands[i]; i++) {
        PRINT(self, "%s", i ? ", " : "");
        fitcl_print_operand(self, at->operands[i], false);
        PRINT(self, "%s", is_vector && at->operands[i]->varies ? "[fit_lane]" : "");
    }
    PRINT(self, is_vector ? "))" : ")");
}

static void print_builtin(printer *self, const instruction *at)
{
    const char *name = at->builtin->replacement;
    bool is_vector = fitcl_is_vector(self, at->varies);
    if (!name || (at->type == TYPE_TRUTH && !is_vector)) {
        print_runtime_call(self, at);
        return;
    }
    const instruction *second = at->operands[1];
    bool is_called = self->form->calls_math && at->builtin->weight == WEIGHT_HEAVY;
    bool is_limit = strcmp(name, "fmin") == 0 || strcmp(name, "fmax") == 0;
    bool is_steady =
        is_vector && is_limit && second->op != OP_CONSTANT && second->list->loops < at->list->loops;
    PRINT(self, "%s%s", is_steady ? "fit_steady_" : is_called ? "fitcl_called_" : "fitcl_", name);
    if (self->form->is_for_gpu)
        PRINT(self, "_%s", fitcl_type_kernel_name(at->type));
    PRINT(self, "(");
    for (size_t i = 0; i < OPERANDS && at->operands[i]; i++) {
        PRINT(self, "%s", i ? ", " : "");
        fitcl_print_operand(self, at->operands[i],
                            is_vector && (!i || is_called || strcmp(name, "pow") != 0));
    }
    PRINT(self, ")");
}

static void print_fused(printer *self, const instruction *at)
{
    bool is_call = self->form->is_for_gpu;
    static const char *const marks[][OPERANDS + 1] = {{"", " * ", " + ", ""},
                                                      {"fma(", ", ", ", ", ")"}};
    for (size_t i = 0; i < OPERANDS; i++) {
        PRINT(self, "%s", marks[is_call][i]);
        fitcl_print_operand(self, at->operands[i], at->varies);
    }
    PRINT(self, "%s", marks[is_call][OPERANDS]);
}

static void print_draw(printer *self, const instruction *at)
{
    bool is_own = at->builtin->kind == BUILTIN_DRAW, is_vector = fitcl_is_vector(self, at->varies);
    PRINT(self, "fit_%s_draw%s(fit_g", is_own ? "own" : "shared", is_vector ? "s" : "");
    fitcl_print_copy(self, is_own);
    PRINT(self, ", ");
    fitcl_print_operand(self, at->operands[0], is_vector);
    PRINT(self, ", %d)", strstr(at->builtin->name, "normal") != NULL);
}

void fitcl_print_value(printer *self, const instruction *at)
{
    const instruction *first = at->operands[0];
    switch (at->op) {
    case OP_CONVERT:
        print_cast(self, first, at->type, at->varies);
        break;
    case OP_REINTERPRET:
    case OP_ANY:
        if (at->op == OP_ANY || fitcl_is_vector(self, at->varies))
            PRINT(self, at->op == OP_ANY ? "fit_any(" : "__builtin_astype(");
        else
            PRINT(self, "as_%s((%s)", fitcl_type_kernel_name(at->type),
                  fitcl_type_kernel_name(first->type));
        fitcl_print_operand(self, first, false);
        if (fitcl_is_vector(self, at->varies))
            PRINT(self, ", fit_%ss", fitcl_type_kernel_name(at->type));
        PRINT(self, ")");
        break;
    case OP_FUSED:
        print_fused(self, at);
        break;
    case OP_SELECT:
        print_choice(self, at);
        break;
    case OP_BUILTIN:
        print_builtin(self, at);
        break;
    case OP_ROW:
        PRINT(self, "fit_row");
        break;
    case OP_FAILED:
        PRINT(self, "fit_scores[FIT_SCORES]");
        if (self->form->kind == FORM_INTERLEAVED)
            PRINT(self, ".s%zu", self->copy);
        break;
    case OP_DRAW:
        print_draw(self, at);
        break;
    case OP_GENE:
        fitcl_print_gene(self, at);
        break;
    case OP_GET:
        fitcl_print_variable(self, at->variable);
        break;
    case OP_LOAD:
        fitcl_print_load(self, at);
        break;
    default:
        PRINT(self, "%s",
              fitcl_is_comparison(at) && fitcl_is_vector(self, at->varies) ? "FIT_TRUTH" : "");
        print_arithmetic(self, at);
    }
}
