/* Where the threads of a group meet. cl/function/function_group.cl has the macros. */
#include "compiler/emit/printer.h"

bool fitcl_has_votes(const program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_MEET && at->type)
            return true;
    return false;
}

bool fitcl_has_barrier(const instruction *loop)
{
    FOR_EACH_WITHIN (each, loop)
        if (each->op == OP_MEET || (each->op == OP_FETCH && each->object->home == HOME_LOCAL))
            return true;
    return false;
}

static bool resumes_at(const printer *self, const instruction *at)
{
    return self->form->kind == FORM_TEAM &&
           (at->op == OP_MEET || (at->op == OP_LOOP && fitcl_has_barrier(at)));
}

void fitcl_print_end_of_pass(printer *self, const instruction *construct)
{
    if (resumes_at(self, construct))
        PRINT(self, "FIT_TEAM_REPEATS(%u);\n", construct->position);
}

void fitcl_print_meeting(printer *self, const instruction *at)
{
    if (at->type) {
        PRINT(self, "fit_vote(fit_votes, ++fit_ballot, ");
        fitcl_print_operand(self, at->operands[0], false);
        PRINT(self, ");\n");
    }
    PRINT(self, resumes_at(self, at) ? "FIT_TEAM_MEETS(%u);\n" : "FIT_MEET;\n", at->position);
    if (at->type) {
        fitcl_print_definition(self, at);
        PRINT(self, "*fit_votes == fit_ballot;\n");
    }
}

void fitcl_open_team(printer *self)
{
    if (fitcl_has_votes(self->code))
        PRINT(self, "uint fit_ballot = fit_open_votes(fit_votes);\n");
    PRINT(self, "FIT_TEAM_STARTS(");
    FOR_EACH_INSTRUCTION (at, self->code)
        if (resumes_at(self, at))
            PRINT(self, " FIT_TEAM_RESUMES(%u)", at->position);
    PRINT(self, ")\n");
}
