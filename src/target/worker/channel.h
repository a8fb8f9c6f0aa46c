/* The worker's end of the pipes. Sending never allocates, and is safe in a signal handler. */
#ifndef TARGET_WORKER_CHANNEL_H
#define TARGET_WORKER_CHANNEL_H

#include "common/protocol.h"

void channel_open(Job *job);
Order receive_order(void);
void receive_bytes(void *to, size_t size);

void send_phase(Phase phase, int64_t heap);
void send_sample(const Sample *sample);
void send_pause(Pause pause);
void send_fact(Fact fact, const char *text, int64_t number);
void send_backtrace(int signal, int status, const uint64_t *addresses, size_t depth);
void send_site(CallId place, const Trace *trace);
void send_capabilities(const Capabilities *capabilities);
void send_screening(const Screening *screening);

/* Says why nothing can be measured, and exits. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
