/* Fills a call's Arguments from a row of calls.def: NOTE_ARGUMENTS arguments; */
#ifndef TARGET_LAYER_ARGUMENTS_H
#define TARGET_LAYER_ARGUMENTS_H

#include "target/layer/observer.h"

/* Each argument has one of these set at most. */
typedef struct {
    const void *handle;
    const cl_event *waits, *event;
    const cl_uint *number;
    const size_t *size;
    const char *text;
    const char *const *texts;
    const size_t *lengths;
} Argument;

static inline void note_argument(Arguments *all, Argument one)
{
    if (one.handle && all->handle_count < MOST_HANDLES)
        all->handles[all->handle_count++] = one.handle;
    if (one.waits) { /* a list follows its count */
        all->waits = one.waits;
        all->wait_count = all->number;
    }
    all->event = one.event ? one.event : all->event;
    all->number = one.number ? *one.number : all->number;
    all->size = one.size ? *one.size : all->size;
    all->text = one.text ? one.text : all->text;
    all->texts = one.texts ? one.texts : all->texts;
    all->lengths = one.lengths ? one.lengths : all->lengths;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define IF_TYPE(x, Type) _Generic((x), Type: (x), default: 0)
#define ADDRESS_IF_TYPE(x, Type) _Generic((x), Type: &(Type){IF_TYPE(x, Type)}, default: 0)
#define NOTE(x)                                                                                    \
    note_argument(&call.arguments, (Argument){                                                     \
        _Generic((x), cl_context: (x), cl_command_queue: (x), cl_mem: (x), cl_sampler: (x),        \
                 cl_program: (x), cl_kernel: (x), cl_event: (x), void *: (x), const void *: (x),   \
                 default: 0),                                                                      \
        IF_TYPE(x, const cl_event *), IF_TYPE(x, cl_event *), ADDRESS_IF_TYPE(x, cl_uint),         \
        ADDRESS_IF_TYPE(x, size_t), IF_TYPE(x, const char *),                                      \
        (const char *const *)_Generic((x), const char **: (x), const unsigned char **: (x),        \
                                      default: 0),                                                 \
        IF_TYPE(x, const size_t *)});
/* NOLINTEND(bugprone-macro-parentheses) */

/* One call has no argument at all. */
#define SECOND_OF(first, second, ...) second
#define APPLY_SECOND_OF(...) SECOND_OF(__VA_ARGS__, unused)
#define IF_EMPTY_ unused, 0
#define OR_ZERO(name) APPLY_SECOND_OF(IF_EMPTY_##name, name)

/* No call has more than 14 arguments. A shorter list is filled up with a value of no interest. */
#define NOTE_14(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...)                                     \
    NOTE(OR_ZERO(a)) NOTE(b) NOTE(c) NOTE(d) NOTE(e) NOTE(f) NOTE(g) NOTE(h) NOTE(i) NOTE(j) NOTE(k)    \
    NOTE(l) NOTE(m) NOTE(n)
#define NOTE_ARGUMENTS(...) NOTE_14(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
/* clang-format on */

#endif
