#include "target/layer/trampoline.h"

#include "target/layer/tally.h"

#include <stdatomic.h>
#include <stdint.h>

/* Slots are numbered in octal. */
/* clang-format off */
#define SLOTS_8(n, X, ...)                                                                         \
    X(n##0, __VA_ARGS__) X(n##1, __VA_ARGS__) X(n##2, __VA_ARGS__) X(n##3, __VA_ARGS__)            \
    X(n##4, __VA_ARGS__) X(n##5, __VA_ARGS__) X(n##6, __VA_ARGS__) X(n##7, __VA_ARGS__)
#define EACH_SLOT(...)                                                                             \
    SLOTS_8(00, __VA_ARGS__) SLOTS_8(01, __VA_ARGS__) SLOTS_8(02, __VA_ARGS__)                     \
    SLOTS_8(03, __VA_ARGS__) SLOTS_8(04, __VA_ARGS__) SLOTS_8(05, __VA_ARGS__)                     \
    SLOTS_8(06, __VA_ARGS__) SLOTS_8(07, __VA_ARGS__)
/* clang-format on */
#define LIST_STAND_IN(slot, name) name##_##slot,

enum { SLOTS = 64 };

/* SLOTS where all are taken. */
static size_t claim_slot(_Atomic(Function) functions[SLOTS], Function function)
{
    for (size_t slot = 0; slot < SLOTS; slot++) {
        Function held = NULL;
        if (atomic_compare_exchange_strong(&functions[slot], &held, function) || held == function)
            return slot;
    }
    tally_gap(GAP_TRAMPOLINES, NULL);
    return SLOTS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_STAND_IN(slot, name, parameters, arguments)                                         \
    static void CL_CALLBACK name##_##slot parameters                                               \
    {                                                                                              \
        const CallId before = tally_move(IN_APPLICATION);                                          \
        ((Callback_##name)atomic_load(&name##_callbacks[slot])) arguments;                         \
        tally_move(before);                                                                        \
    }

#define DEFINE_CALLBACK(name, parameters, arguments)                                               \
    static _Atomic(Function) name##_callbacks[SLOTS];                                              \
    EACH_SLOT(DEFINE_STAND_IN, name, parameters, arguments)                                        \
    Callback_##name trampoline_to_##name(Callback_##name callback)                                 \
    {                                                                                              \
        static const Callback_##name stand_ins[SLOTS] = {EACH_SLOT(LIST_STAND_IN, name)};          \
        const size_t slot = callback ? claim_slot(name##_callbacks, (Function)callback) : SLOTS;   \
        return slot < SLOTS ? stand_ins[slot] : callback;                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
CALLBACK_TYPES(DEFINE_CALLBACK)

/* C has no way to pass on arguments of unknown types, so this rests on the ABI. OpenCL's functions
 * take and return only integers and pointers, which every Linux ABI passes as a row of words that
 * the caller cleans up. A stand-in hands on more words than any of them takes. */
typedef uintptr_t Word;

#define FOUR(prefix, name) prefix name##0, prefix name##1, prefix name##2, prefix name##3
#define WORDS(type) FOUR(type, a), FOUR(type, b), FOUR(type, c), FOUR(type, d), FOUR(type, e)

typedef Word (*WordFunction)(WORDS(Word));

static _Atomic(Function) extension_functions[SLOTS];

__attribute__((no_sanitize("undefined"))) static Word call_extension(size_t slot, WORDS(Word))
{
    const CallId before = tally_move(IN_DRIVER);
    const Word result = ((WordFunction)atomic_load(&extension_functions[slot]))(WORDS());
    tally_move(before);
    return result;
}

#define DEFINE_EXTENSION_STAND_IN(slot, name)                                                      \
    static Word name##_##slot(WORDS(Word))                                                         \
    {                                                                                              \
        return call_extension(slot, WORDS());                                                      \
    }
EACH_SLOT(DEFINE_EXTENSION_STAND_IN, extension)

Function trampoline_to_driver(Function function)
{
    static const WordFunction stand_ins[SLOTS] = {EACH_SLOT(LIST_STAND_IN, extension)};
    const size_t slot = function ? claim_slot(extension_functions, function) : SLOTS;
    return slot < SLOTS ? (Function)stand_ins[slot] : function;
}
