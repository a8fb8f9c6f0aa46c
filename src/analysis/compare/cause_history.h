/* When and where each cause has been seen. */
#ifndef ANALYSIS_COMPARE_CAUSE_HISTORY_H
#define ANALYSIS_COMPARE_CAUSE_HISTORY_H

#include "model/history.h"

/* Fills the causes of a history that has its timelines. */
void history_follow_causes(History *history, const RunIndex *index);

#endif
