/* The layout of the structs that a function takes as data. */
#ifndef FITCL_FUNCTION_MEMBERS_H
#define FITCL_FUNCTION_MEMBERS_H

#include "function/translation.h"

/* Of the first `count` data sets. */
void fitcl_visit_data_types(const translation *function, size_t count, fitcl_member_callback visit,
                            void *user);

#endif
