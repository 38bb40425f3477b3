/* Effects, control flow, and the function around them. */
#include "compiler/emit/printer.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { SITES_COMPARED = 256 };

static void print_list(printer *self, const instruction_list *list);

static size_t copies_of(const printer *self, bool varies)
{
    return varies && self->form->kind == FORM_INTERLEAVED && !self->is_apart
               ? self->form->individuals
               : 1;
}

static bool are_same_text(const char *first, const char *second)
{
    return first == second || (first && second && strcmp(first, second) == 0);
}

static bool say_the_same(const fault_site *first, const fault_site *second)
{
    return first->place == second->place && first->kind == second->kind &&
           first->length == second->length && first->steps == second->steps &&
           first->number == second->number && first->number_at == second->number_at &&
           are_same_text(first->name, second->name) &&
           are_same_text(first->message, second->message);
}

/* The calls of a routine then need not tell it the numbers of most of its guards. */
void fitcl_number_sites(program *code, printer *self)
{
    self->sites = fitcl_take(code->space, code->body.end, sizeof *self->sites);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_GUARD)
            continue;
        size_t site = self->site_count > SITES_COMPARED ? self->site_count - SITES_COMPARED : 0;
        while (site < self->site_count && !say_the_same(self->sites[site], at->site))
            site++;
        self->site_count += site == self->site_count;
        self->sites[site] = at->site;
        at->operands[SITE] = fitcl_int(code, (int64_t)site);
    }
}

static void print_guard(printer *self, const instruction *guard)
{
    const instruction *fails = guard->operands[FAILS];
    bool is_vector = fitcl_is_vector(self, fails->varies);
    PRINT(self, "if (FIT_RARELY(%s(", is_vector ? "fit_any" : "");
    fitcl_print_operand(self, fails, false);
    PRINT(self, "))) { fit_site = ");
    fitcl_print_operand(self, guard->operands[SITE], false);
    PRINT(self, "; fit_index = ");
    fitcl_print_operand(self, guard->operands[INDEX], true);
    PRINT(self, "; fit_failing = ");
    if (self->form->kind == FORM_LANES)
        fitcl_print_operand(self, fails, true);
    else
        PRINT(self, "%zu", self->copy);
    PRINT(self, "; goto fit_fault; }\n");
}

/* Whatever the user's format holds stays text. */
static void print_output(printer *self, const instruction *at)
{
    const instruction *value = at->operands[0], *lanes = at->operands[PRINTERS];
    if (lanes && !(at->previous && at->previous->op == OP_PRINT)) {
        PRINT(self, "FIT_IN_EACH_LANE(fit_g, ");
        fitcl_print_operand(self, lanes, true);
        PRINT(self, ") {\n");
    }
    PRINT(self, "printf(\"");
    for (const unsigned char *each = (const unsigned char *)at->print.format; *each; each++)
        PRINT(self,
              *each < ' ' || *each > '~' || *each == '"' || *each == '\\' || *each == '?' ? "\\%03o"
                                                                                          : "%c",
              *each);
    bool is_vector = value && fitcl_is_vector(self, value->varies);
    PRINT(self, value ? "\", " : "\"");
    if (is_vector)
        PRINT(self, "FIT_THIS_LANE(%s, ", fitcl_type_kernel_name(value->type));
    if (value)
        fitcl_print_operand(self, value, false);
    PRINT(self, "%s);\n%s", is_vector ? ")" : "",
          lanes && !(at->next && at->next->op == OP_PRINT) ? "}\n" : "");
}

static void print_result(printer *self, const instruction *at)
{
    PRINT(self, "fit_scores[");
    fitcl_print_operand(self, at->operands[INDEX], false);
    PRINT(self, self->form->kind == FORM_INTERLEAVED ? "].s%zu = " : "] = ", self->copy);
    fitcl_print_operand(self, at->operands[STORED], true);
    PRINT(self, ";\n");
}

static void print_walk(printer *self, const instruction *at)
{
    if (self->form->kind != FORM_LANES)
        return;
    PRINT(self, "%s(fit_g, &fit_near, ",
          at->op == OP_WALK_START ? "fit_start_walk" : "fit_walk_on");
    fitcl_print_operand(self, at->operands[0], false);
    PRINT(self, ", %d);\n", at->walk.span);
}

void fitcl_print_definition(printer *self, const instruction *value)
{
    if (!self->form->is_for_gpu) {
        fitcl_print_type(self, value->type, value->varies);
        PRINT(self, " ");
    }
    fitcl_print_operand(self, value, false);
    PRINT(self, " = ");
}

/* Outside the loops that `list` contains. See FIT_LOOP_OF_CHOICES in
 * cl/function/function_scalar.cl. */
static bool has_unsure_choice(const instruction_list *list)
{
    for (const instruction *at = list ? list->first : NULL; at; at = at->next)
        if ((at->op == OP_SELECT && at->choice.is_unsure && fitcl_is_whole(at->type)) ||
            (at->op != OP_LOOP &&
             (has_unsure_choice(at->body) || has_unsure_choice(at->otherwise))))
            return true;
    return false;
}

static const char *loop_heading(const printer *self, const instruction *loop)
{
    if (self->form->kind == FORM_LANES)
        return loop->loop.is_walk ? "FIT_WALK(&fit_near)" : "for (;;)";
    if (self->form->is_for_gpu)
        return fitcl_has_barrier(loop) ? "for (;;)" : "FIT_OWN_LOOP";
    return has_unsure_choice(loop->body) ? "FIT_LOOP_OF_CHOICES" : "for (;;)";
}

static bool is_call(const printer *self, const instruction *at)
{
    return self->routines && fitcl_is_sealed(at);
}

static void print_construct(printer *self, const instruction *at)
{
    if (is_call(self, at)) {
        fitcl_print_call(self, &NOTE(self->routines->calls, at));
        return;
    }
    if (at->op == OP_IF) {
        PRINT(self, "if (");
        fitcl_print_operand(self, at->operands[0], false);
        PRINT(self, ") ");
    } else if (at->op == OP_LOOP) {
        if (at->loop.unrolling)
            PRINT(self,
                  at->loop.unrolling == UNROLL_WHOLE ? "#pragma unroll\n" : "#pragma unroll %d\n",
                  at->loop.unrolling);
        PRINT(self, "%s ", loop_heading(self, at));
    }
    print_list(self, at->body);
    if (at->otherwise && at->otherwise->first) {
        PRINT(self, "else ");
        print_list(self, at->otherwise);
    }
    if (at->op != OP_IF)
        PRINT(self, "end%u_%zu:;\n", at->position, self->copy);
}

static void print_instruction(printer *self, const instruction *at)
{
    switch (at->op) {
    case OP_COPY:
    case OP_DECLARE:
        break;
    case OP_SET:
        fitcl_print_variable(self, at->variable);
        PRINT(self, " = ");
        fitcl_print_operand(self, at->operands[0], at->variable->varies);
        PRINT(self, ";\n");
        break;
    case OP_STORE:
        fitcl_print_store(self, at);
        break;
    case OP_GUARD:
        print_guard(self, at);
        break;
    case OP_RESULT:
        print_result(self, at);
        break;
    case OP_PRINT:
        print_output(self, at);
        break;
    case OP_THREAD:
        fitcl_print_definition(self, at);
        PRINT(self, "FIT_THREAD;\n");
        break;
    case OP_MEET:
        fitcl_print_meeting(self, at);
        break;
    case OP_FETCH:
        fitcl_print_fetch(self, at);
        break;
    case OP_WALK_START:
    case OP_WALK_ON:
        print_walk(self, at);
        break;
    case OP_EXIT:
        PRINT(self, "goto end%u_%zu;\n", at->target->position, self->copy);
        break;
    default:
        fitcl_print_definition(self, at);
        fitcl_print_value(self, at);
        PRINT(self, ";\n");
    }
}

static bool differs(const instruction *at)
{
    return at->op == OP_SET     ? at->variable->varies
           : at->op == OP_STORE ? at->object->varies
                                : at->op == OP_RESULT || at->divides || at->varies;
}

/* Interleaved individuals take turns at each instruction, and at each construct that would part
 * them. */
static void print_list(printer *self, const instruction_list *list)
{
    PRINT(self, "{\n");
    for (const instruction *at = list->first; at; at = at->next) {
        size_t copies = copies_of(self, differs(at));
        for (size_t copy = 0; copy < copies; copy++) {
            self->copy = copies > 1 ? copy : self->copy;
            self->is_apart |= copies > 1;
            (at->body ? print_construct : print_instruction)(self, at);
        }
        if (copies > 1) {
            self->copy = 0;
            self->is_apart = false;
        }
    }
    if (list->owner)
        fitcl_print_end_of_pass(self, list->owner);
    PRINT(self, "}\n");
}

static void print_objects(printer *self, bool are_constant)
{
    for (const object *each = self->code->objects; each; each = each->next) {
        if (are_constant ? each->home != HOME_CONSTANT
                         : each->home > HOME_SCRATCH ||
                               (self->routines && NOTE(self->routines->owns_object, each)))
            continue;
        for (self->copy = 0; self->copy < copies_of(self, each->varies); self->copy++)
            for (fitcl_type type = FITCL_F32; type < TYPE_TRUTH; type++)
                if (each->used_types >> type & 1)
                    (are_constant ? fitcl_print_table : fitcl_print_array)(self, each, type);
    }
}

static void print_variables(printer *self)
{
    for (const variable *each = self->code->variables; each; each = each->next) {
        if (self->routines && NOTE(self->routines->owns_variable, each))
            continue;
        for (self->copy = 0; self->copy < copies_of(self, each->varies); self->copy++) {
            fitcl_print_declaration(self, each);
            PRINT(self, " = 0;\n");
        }
    }
    self->copy = 0;
}

/*
 * Clang leaves a block that declares something by way of a switch, which NVIDIA's compiler keeps in
 * the loop. A team's values must also outlast its jumps: see cl/function/function_group.cl.
 */
static void print_values(printer *self, const instruction_list *list)
{
    for (const instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (at->type && at->op != OP_COPY && at->op != OP_DECLARE) {
            fitcl_print_type(self, at->type, false);
            PRINT(self, " t%u = 0;\n", at->position);
        } else if (!is_call(self, at)) {
            print_values(self, at->body);
            print_values(self, at->otherwise);
        }
    }
}

static void print_body(printer *self, const instruction_list *list)
{
    PRINT(self, "uint fit_site;\nbool fit_failed;\n%s",
          self->form->kind == FORM_LANES
              ? "fit_walk fit_near;\nfit_ints fit_index;\nfit_truths fit_failing;\n"
              : "int fit_index, fit_failing;\n");
    if (self->form->is_for_gpu)
        print_values(self, list);
    if (self->form->kind == FORM_TEAM)
        fitcl_open_team(self);
    print_list(self, list);
}

#define FAULT                                                                                      \
    "fit_fault:\nfit_fail(fit_g, fit_faults, fit_site, fit_failing, fit_index);\nfit_end:;\n"
#define PARAMETERS "(fit_genome fit_g, int fit_row, fit_totals *fit_scores FIT_DATA_PARAMETERS)"

static void print_routines(printer *self, const routine *first)
{
    self->copy = 0;
    for (self->routine = first; self->routine; self->routine = self->routine->next) {
        fitcl_open_routine(self);
        print_body(self, self->routine->block->body);
        fitcl_close_routine(self);
        PRINT(self, "%s}\n", self->routine->may_fail ? FAULT "return true;\n" : "");
    }
}

void fitcl_print_program(printer *self, const routine_set *routines, size_t scratch_bytes)
{
    self->routines = routines;
    fitcl_print_locals(self, fitcl_has_votes(self->code));
    print_objects(self, true);
    print_routines(self, routines ? routines->first : NULL);
    /* PoCL drops the call of a static function that calls printf and is not inlined. */
    PRINT(self, "%s" PARAMETERS "\n{\n",
          self->form->is_unoptimised ? "__attribute__((noinline, optnone)) void fit_body"
                                     : "FIT_INLINE void fit_call");
    for (size_t i = 0; self->form->kind == FORM_INTERLEAVED && i < self->form->individuals; i++)
        PRINT(self, "fit_genome fit_g_%zu = fit_g;\nfit_move_on(&fit_g_%zu, %zu);\n", i, i, i);
    if (scratch_bytes && !self->form->is_for_gpu)
        PRINT(self, "fit_scratch += -(ulong)fit_scratch %% %d;\n", SCRATCH_ALIGNMENT);
    if (scratch_bytes)
        PRINT(self, "fit_scratch += get_%s_id(0) * %zuUL;\n",
              self->form->is_for_gpu ? "group" : "global", scratch_bytes);
    print_objects(self, false);
    print_variables(self);
    /* Each individual that does not end takes seconds, and one is enough to fail the batch. */
    if (!self->form->is_for_gpu && fitcl_has_guard(self->code, FAULT_ENDLESS))
        PRINT(self, "if (*(volatile global uint *)fit_faults > ~(uint)fit_g%sindividual) return;\n",
              self->form->kind == FORM_LANES ? "->" : ".");
    print_body(self, &self->code->body);
    PRINT(self, "%s%s}\n", self->site_count ? "goto fit_end;\n" FAULT : "",
          self->form->kind == FORM_TEAM ? "FIT_TEAM_ENDS\n" : "");
    if (self->form->is_unoptimised)
        PRINT(self, "FIT_INLINE void fit_call" PARAMETERS
                    "\n{\nfit_body(fit_g, fit_row, fit_scores FIT_DATA_ARGUMENTS);\n}\n");
}
