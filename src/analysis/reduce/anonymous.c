#include "analysis/reduce/reduce.h"

#include <string.h>

enum { MOST_ARGUMENTS = 256 };

typedef struct {
    char *name;
    GPtrArray *parameters; /* a type for each, or NULL where it is never set */
} EmptyKernel;

typedef struct {
    Recording *recording;
    GHashTable *programs; /* by object: its array of EmptyKernel */
    GHashTable *by_name;  /* "PROGRAM NAME": EmptyKernel */
    GHashTable *kernels;  /* by object: EmptyKernel */
} Replacement;

static void empty_kernel_free(gpointer data)
{
    EmptyKernel *kernel = data;
    g_free(kernel->name);
    g_ptr_array_unref(kernel->parameters);
    g_free(kernel);
}

static void zero(const Recording *recording, Value value)
{
    if (value.kind == VALUE_BYTES)
        memset(recording->calls->bytes + value.number, 0, value.length);
}

void recording_drop_data(Recording *recording)
{
    for (size_t i = 0; i < recording->calls->step_count; i++)
        if (signatures[recording->calls->steps[i].call].action == ACTION_ENQUEUE)
            zero(recording, step_argument(&recording->calls->steps[i], PARAM_DATA));
}

static const CallStep *maker_of(const Recording *recording, uint64_t object)
{
    return &recording->calls->steps[recorded_object(recording, object)->made_at];
}

/* The kernels of a linked program go into its first part. */
static EmptyKernel *kernel_named(Replacement *replacement, uint64_t program, const char *name)
{
    const Recording *recording = replacement->recording;
    while (program >= FIRST_HANDLE && maker_of(recording, program)->call == CALL_clLinkProgram)
        program = value_item(recording->calls, maker_of(recording, program)->arguments[5], 0);
    g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", program, name);
    EmptyKernel *kernel = g_hash_table_lookup(replacement->by_name, key);
    if (kernel)
        return kernel;
    GPtrArray *siblings = g_hash_table_lookup(replacement->programs, GUINT_TO_POINTER(program));
    if (!siblings)
        g_hash_table_insert(replacement->programs, GUINT_TO_POINTER(program),
                            siblings = g_ptr_array_new_with_free_func(empty_kernel_free));
    kernel = g_new(EmptyKernel, 1);
    *kernel = (EmptyKernel){g_strdup_printf("empty%u", siblings->len + 1),
                            g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(siblings, kernel);
    g_hash_table_insert(replacement->by_name, g_steal_pointer(&key), kernel);
    return kernel;
}

static const char *image_type(const Recording *recording, const CallStep *maker)
{
    switch (value_item(recording->calls, step_argument(maker, PARAM_IMAGE_DESC), DESC_TYPE)) {
    case CL_MEM_OBJECT_IMAGE1D:
        return "image1d_t";
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return "image1d_buffer_t";
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return "image1d_array_t";
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return "image2d_array_t";
    case CL_MEM_OBJECT_IMAGE3D:
        return "image3d_t";
    default:
        return maker->call == CALL_clCreateImage3D ? "image3d_t" : "image2d_t";
    }
}

static char *parameter_type(const Recording *recording, const CallStep *step)
{
    static const char *const by_size[] = {[1] = "char",  [2] = "short", [4] = "int",   [8] = "long",
                                          [16] = "int4", [32] = "int8", [64] = "int16"};
    const Value value = step->arguments[parameter_count(step->call) - 1];
    const uint64_t size = step->arguments[2].number;
    const ObjectType type =
        value.kind == VALUE_HANDLE ? recorded_object(recording, value.number)->type : OBJECT_NONE;
    if (type == OBJECT_IMAGE) {
        const CallStep *maker = maker_of(recording, value.number);
        const bool writes = step_argument(maker, PARAM_FLAGS).number & CL_MEM_WRITE_ONLY;
        return g_strconcat(writes ? "write_only " : "", image_type(recording, maker), " ", NULL);
    }
    if (type || step->call == CALL_clSetKernelArgSVMPointer)
        return g_strdup(type == OBJECT_SAMPLER ? "sampler_t " : "global char *");
    if (value_is_null(value))
        return g_strdup("local char *");
    return size < G_N_ELEMENTS(by_size) && by_size[size]
               ? g_strconcat(by_size[size], " ", NULL)
               : g_strdup_printf("struct { char c[%" G_GUINT64_FORMAT "]; } ", size);
}

/* NULL for a buffer reads as a number or as local memory, so an object has the say. */
static void note_argument(Replacement *replacement, const CallStep *step)
{
    EmptyKernel *kernel =
        g_hash_table_lookup(replacement->kernels, GUINT_TO_POINTER(step->arguments[0].number));
    const uint64_t index = step->arguments[1].number;
    const Value value = step->arguments[parameter_count(step->call) - 1];
    zero(replacement->recording, value);
    if (!kernel || index >= MOST_ARGUMENTS || step->may_fail)
        return;
    g_ptr_array_set_size(kernel->parameters, (gint)MAX(kernel->parameters->len, index + 1));
    if (kernel->parameters->pdata[index] && value.kind != VALUE_HANDLE)
        return;
    g_free(kernel->parameters->pdata[index]);
    kernel->parameters->pdata[index] = parameter_type(replacement->recording, step);
}

static void note_kernels(Replacement *replacement, size_t index)
{
    Sequence *calls = replacement->recording->calls;
    CallStep *step = &calls->steps[index];
    gpointer made = GUINT_TO_POINTER(recorded_result(replacement->recording, index));
    const uint64_t first = step->arguments[0].number;
    if (step->call == CALL_clCreateKernel) {
        EmptyKernel *kernel =
            made ? kernel_named(replacement, first, value_as_text(calls, step->arguments[1]))
                 : NULL;
        step->arguments[1] = value_text(calls, kernel ? kernel->name : "absent");
        g_hash_table_insert(replacement->kernels, made, kernel);
    } else if (step->call == CALL_clCloneKernel) {
        g_hash_table_insert(replacement->kernels, made,
                            g_hash_table_lookup(replacement->kernels, GUINT_TO_POINTER(first)));
    } else if (call_sets_argument(step->call)) {
        note_argument(replacement, step);
    }
    for (guint i = 0; step->call == CALL_clCreateKernelsInProgram && i < step->arguments[2].length;
         i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        g_hash_table_insert(replacement->kernels,
                            GUINT_TO_POINTER(value_item(calls, step->arguments[2], i)),
                            kernel_named(replacement, first, name));
    }
}

static char *source_of(const GPtrArray *kernels)
{
    GString *source = g_string_new(kernels ? "" : "/* nothing */\n");
    for (guint i = 0; kernels && i < kernels->len; i++) {
        const EmptyKernel *kernel = kernels->pdata[i];
        g_string_append_printf(source, "kernel void %s(", kernel->name);
        for (guint k = 0; k < kernel->parameters->len; k++) {
            const char *type = kernel->parameters->pdata[k];
            g_string_append_printf(source, "%s%sa%u", k ? ", " : "", type ? type : "int ", k);
        }
        g_string_append(source, ") {}\n");
    }
    return g_string_free(source, FALSE);
}

static Value standard_options(Sequence *calls, Value options)
{
    g_auto(GStrv) words = g_strsplit(value_as_text(calls, options), " ", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (g_regex_match_simple("^-(cl-[\\w.=-]+|g|w|create-library)$", *word, G_REGEX_RAW, 0))
            g_string_append_printf(kept, "%s%s", kept->len ? " " : "", *word);
    return kept->len ? value_text(calls, kept->str) : value_number(0);
}

static void replace_text(const Replacement *replacement, size_t index)
{
    Sequence *calls = replacement->recording->calls;
    CallStep *step = &calls->steps[index];
    const CallId call = step->call;
    if (call == CALL_clCreateProgramWithSource || call == CALL_clCreateProgramWithBinary ||
        call == CALL_clCreateProgramWithIL) {
        const guint program = recorded_result(replacement->recording, index);
        g_autofree char *source =
            source_of(g_hash_table_lookup(replacement->programs, GUINT_TO_POINTER(program)));
        recorded_object(replacement->recording, program)->was_binary =
            program && call == CALL_clCreateProgramWithBinary;
        const Value text = value_text(calls, source);
        step->call = CALL_clCreateProgramWithSource;
        memset(step->arguments + 1, 0, (MOST_PARAMETERS - 1) * sizeof(Value));
        step_set(step, 2, VALUE_LIST_OF(calls, text));
    }
    if (signatures[call].action == ACTION_BUILD)
        step->arguments[3] = standard_options(calls, step->arguments[3]);
    if (call == CALL_clCompileProgram)
        memset(step->arguments + 4, 0, 3 * sizeof(Value)); /* its headers */
    if (call == CALL_clSetProgramSpecializationConstant) {
        zero(replacement->recording, step_argument(step, PARAM_DATA));
        step->may_fail = true;
    }
}

void recording_drop_kernels(Recording *recording)
{
    g_autoptr(GHashTable) programs =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) kernels = g_hash_table_new(NULL, NULL);
    Replacement replacement = {recording, programs, by_name, kernels};
    for (size_t i = 0; i < recording->calls->step_count; i++)
        note_kernels(&replacement, i);
    for (size_t i = 0; i < recording->calls->step_count; i++)
        replace_text(&replacement, i);
}
