/* The order of the passes. */
#ifndef FITCL_COMPILER_ORDER_H
#define FITCL_COMPILER_ORDER_H

#include "compiler/interface.h"
#include "compiler/ir/ir.h"

/* From what the front end made to what every form starts from. */
void fitcl_run_shared_passes(program *code, const compile_request *request,
                             const function_interface *interface, function_traits *traits);
/* From there to what is printed, but for the placement of arrays. */
void fitcl_run_form_passes(program *code, const compile_request *request,
                           const function_interface *interface, const code_form *form);
/* The first of those for FORM_TEAM, after which its loops can be studied. */
void fitcl_prepare_for_team(program *code, const compile_request *request);

#endif
