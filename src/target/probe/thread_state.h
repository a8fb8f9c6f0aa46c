/* What clleak does on a thread of the program's must leave that thread as it was. */
#ifndef TARGET_PROBE_THREAD_STATE_H
#define TARGET_PROBE_THREAD_STATE_H

#include <errno.h>
#include <pthread.h>

typedef struct {
    int error, cancel_state;
} ThreadState;

static inline ThreadState thread_state_save(void)
{
    ThreadState state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
    return state;
}

static inline void thread_state_restore(const ThreadState *state)
{
    pthread_setcancelstate(state->cancel_state, NULL);
    errno = state->error;
}

/* Until the end of its block, it keeps errno and puts off pthread_cancel. A thread would otherwise
 * be cancelled as it reads or writes one of clleak's files, and leave a lock taken. */
#define KEEP_THREAD_STATE                                                                          \
    __attribute__((cleanup(thread_state_restore), unused)) const ThreadState thread_state =        \
        thread_state_save()

#endif
