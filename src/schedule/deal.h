/* How much of a job each scorer gets. Call these with the schedule's lock. */
#ifndef FITCL_SCHEDULE_DEAL_H
#define FITCL_SCHEDULE_DEAL_H

#include "schedule/schedule.h"

#define FOR_EACH_SCORER(scorer, schedule)                                                          \
    for (fitcl_scorer * (scorer) = (schedule)->scorers; (scorer); (scorer) = (scorer)->next)

void fitcl_share_push(fitcl_share *share, fitcl_range range);
/* Gives each scorer its first range, and leaves its `share_size` set. `only` may be NULL. */
void fitcl_deal_first(fitcl_schedule *schedule, fitcl_job *job, const fitcl_scorer *only);
/* Moves the scorer's next claim from the start of `from` to its share. See fitcl_schedule_claim. */
void fitcl_deal_more(const fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                     fitcl_range *from, bool can_wait);
/* Learns from how long a finished job took. */
void fitcl_deal_review(fitcl_schedule *schedule, const fitcl_job *job);

#endif
