/* Reading NVIDIA's build log. */
#ifndef FITCL_PLAN_REGISTERS_H
#define FITCL_PLAN_REGISTERS_H

/* The registers per work-item of `kernel` in a log made with -cl-nv-verbose; 0 when absent. */
unsigned fitcl_registers_from_log(const char *log, const char *kernel);

#endif
