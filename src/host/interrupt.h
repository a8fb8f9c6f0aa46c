/* Ctrl-C, SIGTERM and SIGHUP as a flag, so that a measurement can end in good order. */
#ifndef HOST_INTERRUPT_H
#define HOST_INTERRUPT_H

#include <glib.h>
#include <stdbool.h>

/* After this, such a signal sets the flag. */
void interrupt_catch(void);

/* Whether the flag is set, or the time is up. */
bool interrupted(void);

/* The time is up from this monotonic time on, in microseconds. 0 takes the limit away. */
void interrupt_at(gint64 time);
bool time_is_up(void);

/* Sets the flag, which stops every worker. */
void interrupt_now(void);

/* Clears the flag, so that work can follow which another signal may stop. */
void interrupt_forget(void);

#endif
