/* Judges a place that takes references, against its own calls and its objects' later use. */
#ifndef ANALYSIS_WATCH_OBJECT_ORIGINS_H
#define ANALYSIS_WATCH_OBJECT_ORIGINS_H

#include "model/watched.h"

/* So many rounds show a pattern, if each forgets an object. */
enum { HANDFUL = 4 };

Hold judge_object_origin(const Origin *origin, const Watched *watched);

#endif
