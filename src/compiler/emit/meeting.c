/*
 * Where the threads of a group meet. PoCL crashes or hangs on barriers among branches and exits, so a
 * form may ask for only one: it stands at the end of a loop around the whole function, each meeting
 * jumps there, and the loop's next pass resumes behind that meeting.
 */
#include "compiler/emit/printer.h"

bool fitcl_has_votes(const program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_MEET && at->type)
            return true;
    return false;
}

/* Jumping into a loop that can go round without meeting would give that loop a second entry. */
static bool resumes_at(const printer *self, const instruction *at)
{
    if (!self->form->has_one_barrier || at->op != OP_LOOP)
        return self->form->has_one_barrier && at->op == OP_MEET;
    FOR_EACH_WITHIN (inner, at)
        if (inner->op == OP_MEET)
            return true;
    return false;
}

void fitcl_print_pause(printer *self, const instruction *at)
{
    if (resumes_at(self, at))
        PRINT(self, "fit_resume = %u; goto fit_meet; resume%u:;\n", at->position, at->position);
}

void fitcl_print_meeting(printer *self, const instruction *at)
{
    if (at->type) {
        PRINT(self, "fit_vote(fit_votes, ++fit_ballot, ");
        fitcl_print_operand(self, at->operands[0], false);
        PRINT(self, ");\n");
    }
    fitcl_print_pause(self, at);
    if (!self->form->has_one_barrier)
        PRINT(self, "FIT_MEET;\n");
    if (at->type) {
        fitcl_print_definition(self, at);
        PRINT(self, "*fit_votes == fit_ballot;\n");
    }
}

void fitcl_open_meetings(printer *self)
{
    if (fitcl_has_votes(self->code))
        PRINT(self, "uint fit_ballot = fit_open_votes(fit_votes);\n");
    if (!self->form->has_one_barrier)
        return;
    /* A value has to outlast the jump out of its block. */
    FOR_EACH_INSTRUCTION (at, self->code) {
        if (!at->type || at->op == OP_COPY || at->op == OP_DECLARE)
            continue;
        fitcl_print_type(self, at->type, false);
        PRINT(self, " t%u = 0;\n", at->position);
    }
    PRINT(self, "uint fit_resume = 0;\ndo {\nswitch (fit_resume) {\n");
    FOR_EACH_INSTRUCTION (at, self->code)
        if (resumes_at(self, at))
            PRINT(self, "case %u: goto resume%u;\n", at->position, at->position);
    PRINT(self, "default: break;\n}\n");
}

void fitcl_close_meetings(printer *self)
{
    if (self->form->has_one_barrier)
        PRINT(self, "fit_resume = 0;\nfit_meet:\nFIT_MEET;\n} while (fit_resume);\n");
}
