/*
 * Refuses a function that reads what only the rest of its program writes. Its scores would be those
 * of the initialisers, and nothing would show it. Until this has run, such globals stay in memory.
 */
#include "compiler/memory/trace.h"

static _Noreturn void refuse(program *code, const instruction *load, const object *global,
                             const unseen_write *write)
{
    const source_place *place = write->place;
    if (!write->writer)
        fitcl_stop(code->space, FITCL_ERROR_BUILD, load->place,
                   "`%.60s` is read here, but none of the files gives it a value. If another file "
                   "fills it, add that file and name a setup that calls it, or pass a data set "
                   "named `%.60s`. If it is meant to be zero, make it static or const",
                   write->name, global->name);
    fitcl_stop(code->space, FITCL_ERROR_BUILD, load->place,
               "`%.60s` is read here, but is written by %.40s() at %.80s:%u, which fitcl does not "
               "run. Name a setup that writes it (--setup NAME, or `setup`), or pass a data set "
               "named `%.60s`",
               write->name, write->writer, place->file, place->line, global->name);
}

static void check_load(const tracer *trace, const instruction *load)
{
    target direct;
    for (const target *each = fitcl_targets_of(trace, load, &direct); each; each = each->next) {
        if (!each->reached->unseen || each->reached->home != HOME_PRIVATE ||
            fitcl_may_be_written(trace, load, each->reached))
            continue;
        for (const unseen_write *write = each->reached->unseen; write; write = write->next)
            if (fitcl_footprints_meet(fitcl_footprint_of(trace, load), write->bytes))
                refuse(trace->code, load, each->reached, write);
    }
}

bool fitcl_check_unseen_writes(program *code)
{
    bool any = false;
    for (const object *each = code->objects; each; each = each->next)
        any |= each->unseen && each->declaration;
    if (any) {
        const tracer trace = fitcl_trace(code);
        FOR_EACH_INSTRUCTION (at, code)
            if (at->op == OP_LOAD && fitcl_is_reached(&trace, at))
                check_load(&trace, at);
    }
    for (object *each = code->objects; each; each = each->next)
        each->unseen = NULL;
    return any;
}
