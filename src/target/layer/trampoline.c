#include "target/layer/layer.h"

#include <stdatomic.h>
#include <stdio.h>

enum { SLOTS = 256, LONGEST_NAME = 96 };

typedef struct {
    _Atomic(Function) function;
    atomic_bool is_ready;
    CallId place;
    char uncounted_name[LONGEST_NAME];
} Slot;

static Slot slots[SLOTS];

/* C has no way to pass on arguments of unknown types, so this rests on the ABI. OpenCL's functions
 * and callbacks take and return only integers and pointers, which every Linux ABI passes as a row
 * of words that the caller cleans up. A trampoline hands on more words than any of them takes. */
typedef uintptr_t Word;

#define FOUR(prefix, name) prefix name##0, prefix name##1, prefix name##2, prefix name##3
#define WORDS(type) FOUR(type, a), FOUR(type, b), FOUR(type, c), FOUR(type, d), FOUR(type, e)

typedef Word (*WordFunction)(WORDS(Word));

__attribute__((noinline, no_sanitize("undefined"))) static Word cross(const Slot *slot, WORDS(Word))
{
    if (slot->uncounted_name[0])
        layer_gap(GAP_EXTENSION, slot->uncounted_name);
    const CallId before = layer_move(slot->place);
    const Word function = slot->place == IN_APPLICATION ? (Word)slot->function : 0;
    const Callback outer = layer_enter_callback((Callback){function, (Word)cross});
    const Word result = ((WordFunction)slot->function)(WORDS());
    layer_enter_callback(outer);
    layer_move(before);
    return result;
}

/* Slots are numbered in octal. */
/* clang-format off */
#define SLOTS_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SLOTS_64(X, n) SLOTS_8(X, n##0) SLOTS_8(X, n##1) SLOTS_8(X, n##2) SLOTS_8(X, n##3) \
                       SLOTS_8(X, n##4) SLOTS_8(X, n##5) SLOTS_8(X, n##6) SLOTS_8(X, n##7)
#define EACH_SLOT(X) SLOTS_64(X, 00) SLOTS_64(X, 01) SLOTS_64(X, 02) SLOTS_64(X, 03)
#define DEFINE(n) static Word trampoline_##n(WORDS(Word)) { return cross(&slots[n], WORDS()); }
#define LIST(n) trampoline_##n,
/* clang-format on */

EACH_SLOT(DEFINE)

/* A thread that finds its function in a slot that is still being filled takes another slot. */
Function trampoline_to(Function function, CallId place, const char *uncounted_name)
{
    static const WordFunction trampolines[SLOTS] = {EACH_SLOT(LIST)};
    for (size_t i = 0; i < SLOTS; i++) {
        Slot *slot = &slots[i];
        Function held = slot->function;
        if (!held && atomic_compare_exchange_strong(&slot->function, &held, function)) {
            snprintf(slot->uncounted_name, LONGEST_NAME, "%s",
                     uncounted_name ? uncounted_name : "");
            slot->place = place;
            slot->is_ready = true;
            return (Function)trampolines[i];
        }
        if (held == function && slot->is_ready)
            return (Function)trampolines[i];
    }
    layer_gap(GAP_TRAMPOLINES, NULL);
    return function;
}
