/* Each distinct function gets one stand-in for good, so registering a callback keeps no state, and
 * its user data reaches it untouched.
 *
 * A stand-in does not know its function's type. OpenCL's functions take and return only integers
 * and pointers, which every Linux ABI passes as a row of words that the caller cleans up, so it
 * hands on more words than any of them takes. */
#include "target/layer/trampoline.h"

#include "target/layer/tally.h"

#include <stdatomic.h>
#include <stdint.h>

typedef uintptr_t Word;

#define FOUR(prefix, name) prefix name##0, prefix name##1, prefix name##2, prefix name##3
#define WORDS(type) FOUR(type, a), FOUR(type, b), FOUR(type, c), FOUR(type, d), FOUR(type, e)

typedef Word (*WordFunction)(WORDS(Word));

/* Slots are numbered in octal. */
#define EIGHT_SLOTS(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SLOTS_32(X, n)                                                                             \
    EIGHT_SLOTS(X, n##0) EIGHT_SLOTS(X, n##1) EIGHT_SLOTS(X, n##2) EIGHT_SLOTS(X, n##3)
#define SLOTS_64(X, n)                                                                             \
    SLOTS_32(X, n)                                                                                 \
    EIGHT_SLOTS(X, n##4) EIGHT_SLOTS(X, n##5) EIGHT_SLOTS(X, n##6) EIGHT_SLOTS(X, n##7)
#define ALL_SLOTS(X) SLOTS_64(X, 00) SLOTS_64(X, 01)

/* The first half lead into the application, and the second into the driver. */
enum { SLOTS_PER_PLACE = 64, SLOTS = 2 * SLOTS_PER_PLACE };

static _Atomic(Function) functions[SLOTS];

static Word cross(size_t slot, WORDS(Word))
{
    const CallId before = tally_move(slot < SLOTS_PER_PLACE ? IN_APPLICATION : IN_DRIVER);
    const Word result = ((WordFunction)atomic_load(&functions[slot]))(WORDS());
    tally_move(before);
    return result;
}

#define DEFINE_STAND_IN(slot)                                                                      \
    static Word stand_in_##slot(WORDS(Word))                                                       \
    {                                                                                              \
        return cross(slot, WORDS());                                                               \
    }
ALL_SLOTS(DEFINE_STAND_IN)

#define LIST_STAND_IN(slot) stand_in_##slot,
static const WordFunction stand_ins[SLOTS] = {ALL_SLOTS(LIST_STAND_IN)};

Function trampoline_to(CallId place, Function function)
{
    if (!function)
        return NULL;
    const size_t first = place == IN_APPLICATION ? 0 : SLOTS_PER_PLACE;
    for (size_t slot = first; slot < first + SLOTS_PER_PLACE; slot++) {
        Function held = NULL;
        if (atomic_compare_exchange_strong(&functions[slot], &held, function) || held == function)
            return (Function)stand_ins[slot];
    }
    tally_gap(GAP_TRAMPOLINES, NULL);
    return function;
}
