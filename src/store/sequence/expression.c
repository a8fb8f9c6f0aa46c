#include "store/sequence/sequence.h"

#include "protocol/mistakes.h"

#include <string.h>

char *source_new_name(SourceWriter *writer, const char *noun)
{
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(writer->name_counts, noun)) + 1;
    g_hash_table_insert(writer->name_counts, g_strdup(noun), GUINT_TO_POINTER(count));
    return count == 1 ? g_strdup(noun) : g_strdup_printf("%s%u", noun, count);
}

void source_need_helper(SourceWriter *writer, const char *definition)
{
    if (!strstr(writer->helpers->str, definition))
        g_string_append_printf(writer->helpers, "%s\n", definition);
}

static char *constant(ConstantSet set, uint64_t value)
{
    const char *name = constant_name(set, value);
    return name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, (gint64)value);
}

static char *flags(ConstantSet set, uint64_t value)
{
    GString *text = g_string_new(value ? NULL : "0");
    for (uint64_t rest = value; rest; rest &= rest - 1) {
        g_autofree char *flag = constant(set, rest & -rest);
        g_string_append_printf(text, "%s%s", text->len ? " | " : "", flag);
    }
    return g_string_free(text, FALSE);
}

static char *handle(const SourceWriter *writer, Value value)
{
    const char *name = writer->names[value.number];
    return value.length ? g_strdup_printf("(char *)%s + %u", name, value.length) : g_strdup(name);
}

static char *literal(const SourceWriter *writer, Value value)
{
    g_autofree char *escaped = text_c_escaped(value_as_text(writer->sequence, value));
    return g_strdup_printf("\"%s\"", escaped);
}

/* Source text gets a name, and a literal for each of its lines. */
static char *text(SourceWriter *writer, Value value)
{
    const char *whole = value_as_text(writer->sequence, value);
    if (!strchr(whole, '\n'))
        return literal(writer, value);
    char *name = source_new_name(writer, "source");
    g_string_append_printf(writer->data, "static const char %s[] =", name);
    for (const char *at = whole; *at;) {
        const char *end = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(at, (gsize)(end - at) + (*end != '\0'));
        g_autofree char *escaped = text_c_escaped(line);
        g_string_append_printf(writer->data, "\n    \"%s\"", escaped);
        at += strlen(line);
    }
    g_string_append(writer->data, ";\n");
    return name;
}

/* Whole words where it is made of them. Zeros at the end are left to the compiler. */
static char *bytes(SourceWriter *writer, Value value, bool as_words)
{
    enum { IN_A_LINE = 8 };
    const size_t unit = as_words && value.length % sizeof(cl_uint) == 0 ? sizeof(cl_uint) : 1;
    const char *type = unit == 1 ? "cl_uchar" : "cl_uint",
               *data = value_as_text(writer->sequence, value);
    size_t used = value.length;
    while (used > 1 && data[used - 1] == 0)
        used--;
    const bool is_long = used > IN_A_LINE * unit;
    g_autoptr(GString) items = g_string_new(NULL);
    for (size_t i = 0; i * unit < used; i++) {
        cl_uint word = (guchar)data[i];
        if (unit > 1)
            memcpy(&word, data + i * unit, unit);
        g_string_append(items, is_long && i % IN_A_LINE == 0 ? (i ? ",\n    " : "\n    ")
                               : i                           ? ", "
                                                             : "");
        g_string_append_printf(items, word < 10 ? "%u" : "%#x", word);
    }
    if (value.length == unit)
        return g_strdup_printf("&(%s){%s}", type, items->str);
    if (!is_long)
        return g_strdup_printf("(%s[%zu]){%s}", type, value.length / unit, items->str);
    char *name = source_new_name(writer, "bytes");
    g_string_append_printf(writer->data, "static const %s %s[%zu] = {%s};\n", type, name,
                           value.length / unit, items->str);
    return name;
}

/* A driver may take another path for memory that is aligned to a page. */
static char *host_memory(SourceWriter *writer, const CallStep *step, Value value)
{
    const bool is_answer = signatures[step->call].action == ACTION_QUERY;
    g_autofree char *name = source_new_name(writer, is_answer ? "answer" : "host");
    g_string_append_printf(writer->data, "static _Alignas(%d) char %s[%" G_GUINT64_FORMAT "];\n",
                           is_answer ? 16 : HOST_ALIGNMENT, name, value.number + value.length);
    return value.number ? g_strdup_printf("%s + %" G_GUINT64_FORMAT, name, value.number)
                        : g_steal_pointer(&name);
}

static char *property(const SourceWriter *writer, const Parameter *parameter, Value list,
                      size_t index, Value item)
{
    if (item.kind == VALUE_HANDLE)
        return g_strdup_printf("(%s)%s", parameter->c_type, writer->names[item.number]);
    const ConstantSet set =
        index % 2 ? property_set(value_item(writer->sequence, list, index - 1)) : SET_PROPERTY;
    return (set == SET_QUEUE_FLAGS ? flags : constant)(set, item.number);
}

static char *field(const SourceWriter *writer, size_t index, Value item)
{
    static const char *const fields[DESC_FIELDS] = {
        "image_type",       "image_width",     "image_height",      "image_depth",
        "image_array_size", "image_row_pitch", "image_slice_pitch", "buffer"};
    if (value_is_null(item))
        return NULL;
    g_autofree char *value =
        item.kind == VALUE_HANDLE
            ? handle(writer, item)
            : constant(index == DESC_TYPE ? SET_IMAGE_TYPE : SET_NONE, item.number);
    return g_strdup_printf(".%s = %s", fields[index], value);
}

static char *item_of(SourceWriter *writer, const Parameter *parameter, Value list, size_t index,
                     Value item)
{
    if (value_is_null(item) && (parameter->type || parameter->kind == PARAM_TEXTS))
        return g_strdup("NULL");
    switch (parameter->kind) {
    case PARAM_PROPERTIES:
        return property(writer, parameter, list, index, item);
    case PARAM_IMAGE_DESC:
        return field(writer, index, item);
    case PARAM_FORMAT:
        return constant(index ? SET_CHANNEL_TYPE : SET_CHANNEL_ORDER, item.number);
    case PARAM_TEXTS:
        return text(writer, item);
    default:
        return item.kind == VALUE_HANDLE ? handle(writer, item) : constant(SET_NONE, item.number);
    }
}

static char *list(SourceWriter *writer, const CallStep *step, const Parameter *parameter,
                  Value value)
{
    g_autoptr(GString) items = g_string_new(NULL);
    const size_t index = (size_t)(parameter - signatures[step->call].parameters);
    for (size_t i = 0; i < value.length; i++) {
        g_autofree char *item =
            item_of(writer, parameter, value, i, step_given_item(writer->sequence, step, index, i));
        if (item)
            g_string_append_printf(items, "%s%s", items->len ? ", " : "", item);
    }
    static const char *const structs[] = {[PARAM_FORMAT] = "cl_image_format",
                                          [PARAM_IMAGE_DESC] = "cl_image_desc",
                                          [PARAM_BUFFER_REGION] = "cl_buffer_region"};
    if (parameter->kind < G_N_ELEMENTS(structs) && structs[parameter->kind])
        return g_strdup_printf("&(%s){%s}", structs[parameter->kind], items->str);
    const bool are_constant =
        step->call == CALL_clEnqueueSVMMigrateMem && parameter->type == OBJECT_SVM;
    if (parameter->type && value.length == 1 && !are_constant && strcmp(items->str, "NULL") != 0)
        return g_strconcat("&", items->str, NULL);
    const char *type = are_constant                     ? "const void *"
                       : parameter->type == OBJECT_MEM  ? "cl_mem"
                       : parameter->type                ? handle_table[parameter->type].c_type
                       : parameter->c_type              ? parameter->c_type
                       : parameter->kind == PARAM_TEXTS ? "const char *"
                                                        : "size_t";
    return g_strdup_printf("(%s[]){%s}", type, items->str);
}

static char *callback(SourceWriter *writer, CallId call)
{
    static const struct {
        CallId call;
        const char *name, *parameters, *body;
    } callbacks[] = {
        {CALL_clCreateContext, "on_error",
         "const char *text, const void *info, size_t size, void *data",
         "(void)text, (void)info, (void)size, (void)data;"},
        {CALL_clSetContextDestructorCallback, "on_context_end", "cl_context context, void *data",
         "(void)context, (void)data;"},
        {CALL_clSetMemObjectDestructorCallback, "on_memory_end", "cl_mem memory, void *data",
         "(void)memory, (void)data;"},
        {CALL_clSetEventCallback, "on_event", "cl_event event, cl_int status, void *data",
         "(void)event, (void)status, (void)data;"},
        {CALL_clEnqueueNativeKernel, "native_kernel", "void *arguments", "(void)arguments;"},
        {CALL_clEnqueueSVMFree, "free_all",
         "cl_command_queue queue, cl_uint count, void **all, void *context",
         "(void)queue;\n    for (cl_uint i = 0; i < count; i++)\n        clSVMFree(context, "
         "all[i]);"},
        {IN_APPLICATION, "on_program", "cl_program program, void *data",
         "(void)program, (void)data;"},
    };
    const CallId like = call == CALL_clCreateContextFromType ? CALL_clCreateContext : call;
    size_t i = 0;
    while (callbacks[i].call && callbacks[i].call != like)
        i++;
    g_autofree char *definition =
        g_strdup_printf("static void CL_CALLBACK %s(%s)\n{\n    %s\n}\n", callbacks[i].name,
                        callbacks[i].parameters, callbacks[i].body);
    source_need_helper(writer, definition);
    return g_strdup(callbacks[i].name);
}

static char *binary(SourceWriter *writer, ParameterKind kind, Value value)
{
    static const char helper[] =
        "static unsigned char binary[16 << 20];\n\n"
        "/* Returns its size, or 0. */\n"
        "static size_t fetch_binary(cl_program program)\n{\n"
        "    size_t size = 0;\n"
        "    unsigned char *to = binary;\n"
        "    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);\n"
        "    if (size == 0 || size > sizeof binary)\n        return 0;\n"
        "    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof to, &to, NULL) ? 0 : "
        "size;\n}\n";
    const bool fetched = value.kind == VALUE_BINARY;
    if (fetched)
        source_need_helper(writer, helper);
    if (kind == PARAM_BINARY_SIZES)
        return fetched ? g_strdup_printf("&(size_t){fetch_binary(%s)}", writer->names[value.number])
                       : g_strdup_printf("&(size_t){%" G_GUINT64_FORMAT "}", value.number);
    g_autofree char *data = fetched                ? g_strdup("binary")
                            : value_is_null(value) ? g_strdup("NULL")
                                                   : bytes(writer, value, false);
    return g_strdup_printf("(const unsigned char *[]){%s}", data);
}

static const char varied_options[] =
    "static const char *varied_options(void)\n{\n"
    "    static char options[32];\n"
    "    snprintf(options, sizeof options, \"" VARYING_OPTIONS "\", varied);\n"
    "    return options;\n}\n";

static char *pointer(SourceWriter *writer, const CallStep *step, const Parameter *parameter,
                     Value value)
{
    if (value_is_null(value))
        return g_strdup("NULL");
    if (parameter->kind == PARAM_OUT)
        return g_strdup_printf("&(%s){0}", parameter->c_type);
    if (parameter->kind == PARAM_NEW_HANDLES)
        return g_strconcat("&", writer->names[value_item(writer->sequence, value, 0)], NULL);
    switch (value.kind) {
    case VALUE_VARYING:
        source_need_helper(writer, parameter->kind == PARAM_TEXT ? varied_options : "");
        return g_strdup(parameter->kind == PARAM_TEXT ? "varied_options()" : "&varied");
    case VALUE_LIST:
        return list(writer, step, parameter, value);
    case VALUE_BYTES:
        return parameter->kind != PARAM_DATA ? literal(writer, value) : bytes(writer, value, true);
    case VALUE_HOST:
        return host_memory(writer, step, value);
    case VALUE_CALLBACK:
        return callback(writer, step->call);
    default:
        if (parameter->kind == PARAM_DATA || parameter->kind == PARAM_NEW_EVENT)
            return g_strconcat("&", writer->names[value.number], NULL);
        return handle(writer, value);
    }
}

static char *argument(SourceWriter *writer, const CallStep *step, size_t index)
{
    const Parameter *parameter = &signatures[step->call].parameters[index];
    const Value value = step_given(step, index);
    if (step->call == CALL_clSetKernelArg && index == 2 &&
        step->arguments[3].kind == VALUE_HANDLE && value.number == sizeof(cl_mem))
        return g_strconcat("sizeof ", writer->names[step->arguments[3].number], NULL);
    if (step_records(step) && parameter->kind == PARAM_NEW_EVENT)
        return g_strdup("&sync_point");
    if (step_records(step) && parameter->kind == PARAM_WAITS && value.kind == VALUE_LIST) {
        const uint64_t wrong = step_given_item(writer->sequence, step, index, 0).number;
        return wrong ? g_strdup_printf("&(cl_uint){%u}", (unsigned)wrong)
                     : g_strdup("&(cl_uint){sync_point}");
    }
    if (parameter->kind == PARAM_NUMBER && value.kind == VALUE_VARYING)
        return g_strdup_printf("%" G_GUINT64_FORMAT " + varied", value.number);
    switch (parameter->kind) {
    case PARAM_NUMBER:
    case PARAM_COUNT:
    case PARAM_CONSTANT:
    case PARAM_BLOCKING:
        return constant(parameter->set, value.number);
    case PARAM_FLAGS:
        return flags(parameter->set, value.number);
    case PARAM_ERRCODE:
        return g_strdup("&error");
    case PARAM_BINARY_SIZES:
    case PARAM_BINARIES:
        if (parameter->kind == PARAM_BINARIES && value_is_null(value))
            return g_strdup("NULL");
        return binary(writer, parameter->kind, step_given_item(writer->sequence, step, index, 0));
    default:
        return pointer(writer, step, parameter, value);
    }
}

GPtrArray *source_arguments(SourceWriter *writer, const CallStep *step)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; signatures[step->call].parameters[i].kind; i++) {
        const int position = call_position(step_function(step), i, true);
        while ((int)arguments->len < position)
            g_ptr_array_add(arguments, g_strdup("NULL"));
        if (position >= 0)
            g_ptr_array_add(arguments, argument(writer, step, i));
    }
    if (step_records(step)) /* no command is mutable */
        g_ptr_array_add(arguments, g_strdup("NULL"));
    return arguments;
}
