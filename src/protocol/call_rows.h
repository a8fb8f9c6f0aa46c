/* The words in which the rows of calls.def are written, and the macros that turn a row into C. */
#ifndef PROTOCOL_CALL_ROWS_H
#define PROTOCOL_CALL_ROWS_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* What a call does. */
#define DOES_OTHER .action = ACTION_OTHER
#define DOES_QUERY .action = ACTION_QUERY
#define DOES_INFO .action = ACTION_QUERY, .is_minor = true
#define DOES_RETAIN .action = ACTION_RETAIN, .is_minor = true
#define DOES_RELEASE .action = ACTION_RELEASE, .is_minor = true
#define DOES_SETTING .action = ACTION_OTHER, .is_minor = true
#define DOES_ARGUMENT DOES_SETTING, .sets_argument = true
#define DOES_RECORD .action = ACTION_OTHER, .records_command = true
#define DOES_ENQUEUE .action = ACTION_ENQUEUE
#define DOES_LAUNCH .action = ACTION_ENQUEUE, .is_launch = true
#define DOES_BUILD .action = ACTION_BUILD

/* What it returns: the C type, how it reports a failure, and the type of object that it makes. */
#define RETURNS_STATUS cl_int, STATUS, OBJECT_NONE
#define RETURNS_NEW(T) C_TYPE_##T, ERRCODE, OBJECT_##T
#define RETURNS_POINTER(T) void *, POINTER, OBJECT_##T
#define RETURNS_NOTHING void, NOTHING, OBJECT_NONE

#define C_TYPE_CONTEXT cl_context
#define C_TYPE_QUEUE cl_command_queue
#define C_TYPE_MEM cl_mem
#define C_TYPE_SAMPLER cl_sampler
#define C_TYPE_PROGRAM cl_program
#define C_TYPE_KERNEL cl_kernel
#define C_TYPE_EVENT cl_event
#define C_TYPE_DEVICE cl_device_id
#define C_TYPE_SVM void *
#define C_TYPE_COMMAND_BUFFER void *
#define C_TYPE_REGION void *
#define C_TYPE_BUFFER cl_mem
#define C_TYPE_IMAGE cl_mem
#define C_TYPE_PIPE cl_mem
#define C_TYPE_PLATFORM cl_platform_id
#define C_TYPE_READ const void *
#define C_TYPE_WRITE void *

/* What it takes. A word stands for one or more of (kind, C type, other members of Parameter...). */
#define TAKES_VOID (PARAM_END, void, )
#define TAKES_INT (PARAM_NUMBER, cl_int, )
#define TAKES_UINT (PARAM_NUMBER, cl_uint, )
#define TAKES_SIZE (PARAM_NUMBER, size_t, )
#define TAKES_BYTES (PARAM_NUMBER, size_t, .is_size = true)
#define TAKES_PITCHES TAKES_SIZE, TAKES_SIZE
#define TAKES_WORD (PARAM_NUMBER, uintptr_t, )
#define TAKES_WORDS_4 TAKES_WORD, TAKES_WORD, TAKES_WORD, TAKES_WORD
#define TAKES_COUNT (PARAM_COUNT, cl_uint, )
#define TAKES_CONSTANT(S) (PARAM_CONSTANT, cl_uint, .set = SET_##S)
#define TAKES_DEVICE_TYPE (PARAM_CONSTANT, cl_device_type, .set = SET_DEVICE_TYPE)
#define TAKES_EVENT_STATUS (PARAM_CONSTANT, cl_int, .set = SET_STATUS)
#define TAKES_FLAGS(S) (PARAM_FLAGS, cl_bitfield, .set = SET_##S)
#define TAKES_BLOCKING (PARAM_BLOCKING, cl_bool, .set = SET_BOOL)
#define TAKES_SIZES (PARAM_SIZES, const size_t *, )
#define TAKES_PROPERTIES(Item) (PARAM_PROPERTIES, const Item *, .c_type = #Item)
#define TAKES_FORMAT (PARAM_FORMAT, const cl_image_format *, )
#define TAKES_IMAGE_DESC (PARAM_IMAGE_DESC, const cl_image_desc *, )
#define TAKES_BUFFER_REGION (PARAM_BUFFER_REGION, const void *, )
#define TAKES_TEXT (PARAM_TEXT, const char *, )
#define TAKES_TEXTS (PARAM_TEXTS, const char **, )
#define TAKES_BINARY_SIZES (PARAM_BINARY_SIZES, const size_t *, )
#define TAKES_BINARIES (PARAM_BINARIES, const unsigned char **, )
#define TAKES_DATA(size) (PARAM_DATA, const void *, .extent = size)
#define TAKES_NATIVE_DATA(size) (PARAM_DATA, void *, .extent = size)
#define TAKES_HOST_PTR (PARAM_MEMORY, void *, )
#define TAKES_OPAQUE(Type) (PARAM_NULL, Type, )
#define TAKES_OUT(Item) (PARAM_OUT, Item *, .c_type = #Item)
#define TAKES_REPLY(size) TAKES_SIZE, (PARAM_MEMORY, void *, .extent = size), TAKES_OUT(size_t)
#define TAKES_ERRCODE (PARAM_ERRCODE, cl_int *, )
#define TAKES_NATIVE_FUNCTION (PARAM_CALLBACK, __typeof__(void (*)(void *)), )
#define TAKES_CALLBACK(...) \
    (PARAM_CALLBACK, __typeof__(void (*)(__VA_ARGS__, void *)), ), (PARAM_USER_DATA, void *, )

#define ROW_HANDLE(T, ...) (PARAM_HANDLE, C_TYPE_##T, .type = OBJECT_##T, __VA_ARGS__)
#define ROW_HANDLES(T, ...) \
    TAKES_COUNT, (PARAM_HANDLES, const C_TYPE_##T *, .type = OBJECT_##T, __VA_ARGS__)
#define TAKES_ONE(T) ROW_HANDLE(T, )
#define TAKES_CONST_SVM (PARAM_HANDLE, const void *, .type = OBJECT_SVM)
#define TAKES_MAYBE(T) (PARAM_HANDLE, void *, .type = OBJECT_##T, .is_uncertain = true)
#define TAKES_SEVERAL(T) ROW_HANDLES(T, )
#define TAKES_RETAINS(T) ROW_HANDLE(T, .effect = EFFECT_RETAINS)
#define TAKES_RELEASES(T) ROW_HANDLE(T, .effect = EFFECT_RELEASES)
#define TAKES_FILLS(T) \
    TAKES_COUNT, (PARAM_NEW_HANDLES, C_TYPE_##T *, .type = OBJECT_##T), TAKES_OUT(cl_uint)
#define TAKES_WAITS TAKES_COUNT, (PARAM_WAITS, const cl_event *, .type = OBJECT_EVENT)
#define TAKES_NEW_EVENT (PARAM_NEW_EVENT, cl_event *, )
#define TAKES_COMMAND TAKES_WAITS, TAKES_NEW_EVENT
#define TAKES_RECORDING TAKES_ONE(COMMAND_BUFFER), TAKES_ONE(QUEUE)

#define ROW_WHERE(how, at, size, pitches) \
    .access = ACCESS_##how, .origin = at, .extent = size, .pitch = pitches
#define TAKES_PART(T, ...) ROW_HANDLE(T, ROW_WHERE(__VA_ARGS__))
#define TAKES_WHOLE(T) ROW_HANDLES(T, .access = ACCESS_WRITE)
#define TAKES_MEMORY(how, ...) (PARAM_MEMORY, C_TYPE_##how, ROW_WHERE(how, __VA_ARGS__))
#define TAKES_MAPS_SVM(size) ROW_HANDLE(SVM, ROW_WHERE(READ, 0, size, 0), .effect = EFFECT_MAPS)
#define TAKES_UNMAPS_SVM ROW_HANDLE(SVM, .access = ACCESS_WRITE, .effect = EFFECT_UNMAPS)
#define TAKES_FREES_SVMS TAKES_COUNT, \
    (PARAM_HANDLES, void **, .type = OBJECT_SVM, .access = ACCESS_WRITE, .effect = EFFECT_RELEASES)

/* These follow CALL's `row`, as in `ROW_WORDS row`. They give the members of its Signature, its
 * arguments as an array of words, and an array of the addresses of its parameters. */
#define ROW_SIGNATURE(first, last, does, made, ...) \
    .since = first, .deprecated = last, .extension = ROW_EXTENSION, DOES_##does, .makes = made, \
    .parameters = {ROW_MAP(ROW_DESCRIBE, __VA_ARGS__)}
#define ROW_WORDS(first, last, does, made, ...) \
    ((const uintptr_t[]){ROW_MAP(ROW_WORD, __VA_ARGS__)})
#define ROW_ADDRESSES(first, last, does, made, ...) \
    ((void *const[]){ROW_MAP(ROW_ADDRESS, __VA_ARGS__)})

#define CALL_ROW(name, first, last, does, result, ...) \
    ROW_EXPANDED(name, first, last, does, RETURNS_##result, __VA_ARGS__)
#define ROW_EXPANDED(...) ROW_CALL(__VA_ARGS__)
#define ROW_CALL(name, first, last, does, Type, report, made, ...) \
    CALL(name, Type, report, (first, last, does, made, __VA_ARGS__), \
         (ROW_MAP(ROW_DECLARE, __VA_ARGS__)), (ROW_MAP(ROW_PASS, __VA_ARGS__)))

/* ROW_MAP(M, words...) gives M(name, kind, C type, members...) for each parameter. Their names
 * count down to a1, but that of the error code is errcode_ret, and `void` has none. */
#define ROW_MAP(M, ...) ROW_EACH(M, ROW_EACH(ROW_TAKES, __VA_ARGS__))
#define ROW_TAKES(name, word) TAKES_##word
#define ROW_OPEN(M, name, parameter) ROW_APPLY(M, name, ROW_ITEMS parameter)
#define ROW_ITEMS(...) __VA_ARGS__
#define ROW_APPLY(M, ...) M(__VA_ARGS__)
#define ROW_SECOND(...) ROW_SECOND_OF(__VA_ARGS__, )
#define ROW_SECOND_OF(first, second, ...) second
#define ROW_NAME(name, kind) ROW_SECOND(ROW_NAME_OF_##kind, name)
#define ROW_NAME_OF_PARAM_END ,
#define ROW_NAME_OF_PARAM_ERRCODE , errcode_ret
#define ROW_ADDRESS_OF_PARAM_END , NULL

#define ROW_DECLARE(name, p) ROW_OPEN(ROW_DECLARE_AS, name, p)
#define ROW_DECLARE_AS(name, kind, Type, ...) Type ROW_NAME(name, kind)
#define ROW_PASS(name, p) ROW_OPEN(ROW_PASS_AS, name, p)
#define ROW_PASS_AS(name, kind, ...) ROW_NAME(name, kind)
#define ROW_WORD(name, p) (uintptr_t)ROW_PASS(name, p) + 0
#define ROW_ADDRESS(name, p) ROW_OPEN(ROW_ADDRESS_AS, name, p)
#define ROW_ADDRESS_AS(name, kind, ...) \
    ROW_SECOND(ROW_ADDRESS_OF_##kind, (void *)&ROW_NAME(name, kind))
#define ROW_DESCRIBE(name, p) ROW_DESCRIBE_AS p
#define ROW_DESCRIBE_AS(what, Type, ...) {.kind = what, .declared = #Type, __VA_ARGS__}

#define ROW_EACH(M, ...) ROW_EACH_OF(M, __VA_ARGS__)
#define ROW_EACH_OF(M, ...) \
    ROW_PICK(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )(M, __VA_ARGS__)
#define ROW_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) ROW_EACH_##count
#define ROW_EACH_1(M, x) M(a1, x)
#define ROW_EACH_2(M, x, ...) M(a2, x), ROW_EACH_1(M, __VA_ARGS__)
#define ROW_EACH_3(M, x, ...) M(a3, x), ROW_EACH_2(M, __VA_ARGS__)
#define ROW_EACH_4(M, x, ...) M(a4, x), ROW_EACH_3(M, __VA_ARGS__)
#define ROW_EACH_5(M, x, ...) M(a5, x), ROW_EACH_4(M, __VA_ARGS__)
#define ROW_EACH_6(M, x, ...) M(a6, x), ROW_EACH_5(M, __VA_ARGS__)
#define ROW_EACH_7(M, x, ...) M(a7, x), ROW_EACH_6(M, __VA_ARGS__)
#define ROW_EACH_8(M, x, ...) M(a8, x), ROW_EACH_7(M, __VA_ARGS__)
#define ROW_EACH_9(M, x, ...) M(a9, x), ROW_EACH_8(M, __VA_ARGS__)
#define ROW_EACH_10(M, x, ...) M(a10, x), ROW_EACH_9(M, __VA_ARGS__)
#define ROW_EACH_11(M, x, ...) M(a11, x), ROW_EACH_10(M, __VA_ARGS__)
#define ROW_EACH_12(M, x, ...) M(a12, x), ROW_EACH_11(M, __VA_ARGS__)
#define ROW_EACH_13(M, x, ...) M(a13, x), ROW_EACH_12(M, __VA_ARGS__)
#define ROW_EACH_14(M, x, ...) M(a14, x), ROW_EACH_13(M, __VA_ARGS__)
#define ROW_EACH_15(M, x, ...) M(a15, x), ROW_EACH_14(M, __VA_ARGS__)
#define ROW_EACH_16(M, x, ...) M(a16, x), ROW_EACH_15(M, __VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
