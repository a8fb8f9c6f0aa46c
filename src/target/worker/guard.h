/* A scenario's guard_freed: the quarantine around one named case. */
#ifndef TARGET_WORKER_GUARD_H
#define TARGET_WORKER_GUARD_H

void guard_begin(const char *name);

/* Reports how the case went, if one was begun. */
void guard_end(void);

#endif
