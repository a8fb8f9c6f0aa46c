/* What a result has in addition when it comes from watching an application. */
#ifndef MODEL_WATCHED_H
#define MODEL_WATCHED_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char **command;
    char **sentences; /* the result's findings in words, for those who read the JSON */

    char **process; /* the arguments of the process that called OpenCL */
    guint64 pid;
    double exit_status;    /* that process's; NAN where it has none or none is known */
    char *signal;          /* the one that ended it */
    double command_status; /* the command's, as a shell gives it */
    char *command_signal;
    bool reached_exit; /* the process ran its exit handlers */

    char *missing_call; /* the one that --per names, where the program never makes it */
    char *other_loop;   /* a call that repeats outside the loop that was measured */
    double
        stood_still; /* seconds from the last iteration until it was stopped, where many; or NAN */
    bool other_devices; /* it used more than the result's */
} Watched;

Watched *watched_new(void);
void watched_free(Watched *watched);

#endif
