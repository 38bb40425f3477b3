/* A run's state in a file. docs/evolving.md gives the layout. */
#ifndef EVOLVE_CHECKPOINT_H
#define EVOLVE_CHECKPOINT_H

#include "evolve/state.h"

/* The latest, and the one that is written. */
enum { CHECKPOINT_VERSION = 3 };

/* Replaces the file in one step, so that it is whole whenever the process ends. */
fitcl_status checkpoint_write(const evolve_state *state, const char *path, fitcl_error *error);

/* After either, also a failed one, evolve_state_free follows. `name` is for messages. */
fitcl_status checkpoint_read(evolve_state *state, const char *path, fitcl_error *error);
fitcl_status checkpoint_parse(evolve_state *state, const void *bytes, size_t size, const char *name,
                              fitcl_error *error);

/*
 * Refuses the checkpoint of another problem or instance. The problem need not be shaped yet. The
 * state then borrows its list of includes.
 */
fitcl_status checkpoint_check_problem(evolve_state *state, const problem *subject, const char *name,
                                      fitcl_error *error);
/* Once it is shaped: refuses settings and genomes that a run on it cannot have had. */
fitcl_status checkpoint_check_content(const evolve_state *state, const problem *subject,
                                      const char *name, fitcl_error *error);

/* For the two files that refuse one. */
fitcl_status checkpoint_damaged(const char *name, const char *symptom, fitcl_error *error);

#endif
