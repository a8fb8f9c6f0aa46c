#include "target/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void receive_bytes(void *to, size_t size)
{
    char *data = to;
    while (size > 0) {
        const ssize_t got = read(ORDERS_FD, data, size);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            _exit(EXIT_FAILURE); /* clleak is gone */
        data += got;
        size -= (size_t)got;
    }
}

/* A forked child that comes back to the loop ends at its first message. */
static void close_channel(void)
{
    close(MESSAGES_FD);
    close(ORDERS_FD);
}

void channel_open(Job *job)
{
    if (fcntl(MESSAGES_FD, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(ORDERS_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("clleak-worker is started by clleak, not by hand\n", stderr);
        exit(EXIT_FAILURE);
    }
    pthread_atfork(NULL, NULL, close_channel);
    receive_bytes(job, sizeof *job);
}

/* `used` is how much of the union has been filled in. */
static void write_message(Message *message, MessageType type, size_t used)
{
    message->type = type;
    message->size = (uint32_t)(offsetof(Message, sample) + used);
    while (write(MESSAGES_FD, message, message->size) < 0)
        if (errno != EINTR)
            _exit(EXIT_FAILURE);
}

void send_message(MessageType type, const void *content, size_t size)
{
    Message message;
    memcpy((char *)&message + offsetof(Message, sample), content, size);
    write_message(&message, type, size);
}

void send_phase(Phase phase, int64_t heap)
{
    Message message;
    message.phase.phase = phase;
    message.phase.heap = heap;
    write_message(&message, MESSAGE_PHASE, sizeof message.phase);
}

void send_fact(Fact fact, const char *text, int64_t number)
{
    Message message;
    const size_t length = strnlen(text, LONGEST_FACT - 1);
    message.fact.fact = fact;
    message.fact.number = number;
    memcpy(message.fact.text, text, length);
    message.fact.text[length] = '\0';
    write_message(&message, MESSAGE_FACT, sizeof message.fact - LONGEST_FACT + length + 1);
}

void send_backtrace(int signal, int status, const uint64_t *addresses, size_t depth)
{
    Message message;
    message.backtrace.signal = signal;
    message.backtrace.status = status;
    message.backtrace.place = thread_place;
    message.backtrace.depth = (uint32_t)depth;
    memcpy(message.backtrace.addresses, addresses, depth * sizeof *addresses);
    write_message(&message, MESSAGE_BACKTRACE, sizeof message.backtrace);
}

void refuse(const char *format, ...)
{
    char text[LONGEST_FACT];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    send_fact(FACT_REFUSED, text, 0);
    _exit(EXIT_FAILURE);
}
