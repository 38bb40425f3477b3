/* Ctrl-C and SIGTERM as a request to stop. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <fitcl/base.h>

/* Must come before the first OpenCL call. interrupt_unwatch follows a success. */
fitcl_status interrupt_watch(fitcl_error *error);
bool interrupt_requested(void);
void interrupt_unwatch(void);

#endif
