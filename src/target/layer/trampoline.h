/* Follows a thread where it crosses between application and driver other than by a known call:
 * into the application's callbacks, and into extensions' functions that no table describes.
 *
 * Each distinct function gets one stand-in for good, so registering a callback keeps no state, and
 * its user data reaches it untouched. NULL stays NULL. */
#ifndef TARGET_LAYER_TRAMPOLINE_H
#define TARGET_LAYER_TRAMPOLINE_H

#include "common/calls.h"

typedef void (*Function)(void);

/* The types of callback that OpenCL has: X(name, (parameters), (arguments)). */
/* clang-format off */
#define CALLBACK_TYPES(X)                                                                          \
    X(error, (const char *text, const void *info, size_t size, void *data),                        \
      (text, info, size, data))                                                                    \
    X(context, (cl_context context, void *data), (context, data))                                  \
    X(program, (cl_program program, void *data), (program, data))                                  \
    X(memory, (cl_mem memory, void *data), (memory, data))                                         \
    X(event, (cl_event event, cl_int status, void *data), (event, status, data))                   \
    X(svm, (cl_command_queue queue, cl_uint count, void **pointers, void *data),                   \
      (queue, count, pointers, data))                                                              \
    X(native, (void *data), (data))

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE_CALLBACK(name, parameters, arguments)                                              \
    typedef void(CL_CALLBACK *Callback_##name) parameters;                                         \
    Callback_##name trampoline_to_##name(Callback_##name callback);
CALLBACK_TYPES(DECLARE_CALLBACK)

/* A function of the same type that runs `callback` with the thread in the application. */
#define CHOOSE_CALLBACK(name, parameters, arguments) , Callback_##name: trampoline_to_##name
#define CALLBACK_STAND_IN(callback) _Generic((callback) CALLBACK_TYPES(CHOOSE_CALLBACK))(callback)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* The same for a function of the driver's, whose type is not known. */
Function trampoline_to_driver(Function function);

#endif
