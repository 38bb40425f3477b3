/* Replacing what a pipeline loaded at creation. */
#ifndef FITCL_PIPELINE_DATA_H
#define FITCL_PIPELINE_DATA_H

#include "pipeline/pipeline.h"

/* Fails unless there is static data or a scalar of that name and size. */
fitcl_status fitcl_pipeline_check_replacement(const fitcl_pipeline *pipeline, const char *name,
                                              size_t bytes, fitcl_error *error);
fitcl_status fitcl_pipeline_replace(fitcl_pipeline *pipeline, const char *name, const void *values,
                                    fitcl_error *error);

#endif
