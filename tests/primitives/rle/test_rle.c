#include "reference.h"

void add_tests(Suite *suite)
{
    add_policy_cases(suite);
    add_encode_cases(suite);
    add_call_cases(suite);
    add_stage_cases(suite);
    add_nonogram_cases(suite);
    add_command_cases(suite);
}
