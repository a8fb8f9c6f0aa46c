#include "store/sequence/sequence.h"

#include "protocol/mistakes.h"

#include <string.h>

enum { INDENT = 4, COLUMNS = 100 };

static const char await_build[] =
    "/* With a callback, a build may go on after its call has returned. */\n"
    "static void await_build(cl_program program)\n{\n"
    "    cl_build_status status = CL_BUILD_IN_PROGRESS;\n"
    "    cl_device_id device = NULL;\n"
    "    if (program)\n"
    "        clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, &device, NULL);\n"
    "    while (device && status == CL_BUILD_IN_PROGRESS)\n"
    "        if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, "
    "&status,\n"
    "                                  NULL) != CL_SUCCESS)\n"
    "            return;\n}\n";

static const char limit_files[] =
    "static void limit_files(rlim_t size)\n{\n"
    "    struct rlimit limit;\n"
    "    getrlimit(RLIMIT_FSIZE, &limit);\n"
    "    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;\n"
    "    signal(SIGXFSZ, SIG_IGN);\n"
    "    setrlimit(RLIMIT_FSIZE, &limit);\n}\n";

static G_GNUC_PRINTF(3, 4) void line(SourceWriter *writer, int level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(writer->body, "%*s", level * INDENT, "");
    g_string_append_vprintf(writer->body, format, arguments);
    g_string_append_c(writer->body, '\n');
    va_end(arguments);
}

/* Further lines begin under the first argument, or where that is far to the right, indented. */
static void add_call(SourceWriter *writer, int level, const char *before, CallId call,
                     const GPtrArray *arguments, const char *after)
{
    GString *body = writer->body;
    size_t start = body->len;
    g_string_append_printf(body, "%*s%s%s(", level * INDENT, "", before, call_names[call]);
    size_t margin = body->len - start;
    for (guint i = 0; i < arguments->len; i++)
        if (margin + strlen(arguments->pdata[i]) + strlen(after) >= COLUMNS)
            margin = (size_t)(level + 2) * INDENT;
    for (guint i = 0; i < arguments->len; i++) {
        const char *argument = arguments->pdata[i];
        const size_t end = i + 1 < arguments->len ? 1 : 1 + strlen(after);
        g_string_append(body, i ? "," : "");
        if (i && body->len - start + 1 + strlen(argument) + end > COLUMNS) {
            start = body->len + 1;
            g_string_append_printf(body, "\n%*s", (int)margin - 1, "");
        }
        g_string_append_printf(body, "%s%s", i ? " " : "", argument);
    }
    g_string_append_printf(body, ")%s\n", after);
}

static char *declaration(ObjectType type, const char *name)
{
    const char *c_type = handle_table[type].c_type;
    return g_strconcat(c_type, g_str_has_suffix(c_type, "*") ? "" : " ", name, NULL);
}

static const char *noun_of(const CallStep *step, ObjectType type)
{
    return step->call == CALL_clCreateSubBuffer    ? "sub_buffer"
           : step->call == CALL_clCreateUserEvent  ? "user_event"
           : step->call == CALL_clCreateSubDevices ? "sub_device"
                                                   : handle_table[type].noun;
}

/* What is returned is declared by its own statement, unless that is at file scope. */
static void declare_outputs(SourceWriter *writer, const CallStep *step)
{
    const StepHandles outputs = step_outputs(writer->sequence, step, NULL);
    const bool is_array = outputs.count > 1 && parameter_index(step->call, PARAM_NEW_HANDLES) >= 0;
    g_autofree char *name = NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        const Handle handle = outputs.handles[i];
        writer->may_be_null[handle] = step->may_fail;
        if (!is_array || i == 0) {
            g_free(name);
            name = source_new_name(writer, noun_of(step, writer->types[handle]));
        }
        writer->names[handle] = is_array ? g_strdup_printf("%s[%zu]", name, i) : g_strdup(name);
        if (is_array && i > 0)
            continue;
        g_autofree char *sized =
            is_array ? g_strdup_printf("%s[%zu]", name, outputs.count) : g_strdup(name);
        g_autofree char *declared = declaration(writer->types[handle], sized);
        if (writer->at_file_scope[handle])
            g_string_append_printf(writer->data, "static %s;\n", declared);
        if (handle == step->result)
            continue;
        if (!writer->at_file_scope[handle])
            line(writer, 1, "%s = %s;", declared, is_array ? "{NULL}" : "NULL");
        else if (step->may_fail && is_array)
            line(writer, 1, "memset(%s, 0, sizeof %s);", name, name);
        else if (step->may_fail)
            line(writer, 1, "%s = NULL;", name);
    }
}

static void add_creation(SourceWriter *writer, const CallStep *step, const GPtrArray *arguments)
{
    const char *name = writer->names[step->result];
    g_autofree char *declared = declaration(signatures[step->call].makes, name);
    g_autofree char *before =
        g_strconcat(writer->at_file_scope[step->result] ? name : declared, " = ", NULL);
    add_call(writer, 1, before, step_function(step), arguments, ";");
    const bool has_code = parameter_index(step->call, PARAM_ERRCODE) >= 0;
    writer->uses_error |= has_code;
    if (step->may_fail && has_code) {
        line(writer, 1, "if (error != CL_SUCCESS%s)",
             step->call == CALL_clLinkProgram ? " && error != CL_LINK_PROGRAM_FAILURE" : "");
        line(writer, 2, "%s = NULL; /* what comes with an error is the driver's to free */", name);
    }
    if (step->may_fail)
        return;
    if (writer->plain) {
        line(writer, 1, "CHECK(%s%s);", has_code ? "error" : "!", has_code ? "" : name);
        return;
    }
    if (has_code)
        line(writer, 1, "if (!clleak_ok(t, \"%s\", error))", call_names[step->call]);
    else
        line(writer, 1, "if (!clleak_expect(t, %s, \"%s returned NULL\"))", name,
             call_names[step->call]);
    line(writer, 2, "%s", writer->stop);
}

static void add_checked(SourceWriter *writer, int level, const CallStep *step,
                        const GPtrArray *arguments)
{
    const StepHandles made = step_outputs(writer->sequence, step, NULL);
    const bool others_need_it = made.count > 0 || signatures[step->call].action == ACTION_BUILD;
    if (step->may_fail && made.count > 0) {
        add_call(writer, level, "if (", step_function(step), arguments,
                 " != CL_SUCCESS) /* may fail */");
        g_autoptr(GString) all = g_string_new(NULL);
        for (size_t i = 0; i < made.count; i++)
            g_string_append_printf(all, "%s = ", writer->names[made.handles[i]]);
        line(writer, level + 1, "%sNULL;", all->str);
    } else if (!call_returns_status(step_function(step)) || step->may_fail) {
        const bool is_query = signatures[step->call].action == ACTION_QUERY;
        add_call(writer, level, "", step_function(step), arguments,
                 step->may_fail && !is_query ? "; /* may fail */" : ";");
    } else if (writer->plain) {
        add_call(writer, level, "CHECK(", step_function(step), arguments, ");");
    } else if (others_need_it) {
        add_call(writer, level, "if (!CLLEAK_OK(t, ", step_function(step), arguments, "))");
        line(writer, level + 1, "%s", writer->stop);
    } else {
        add_call(writer, level, "CLLEAK_OK(t, ", step_function(step), arguments, ");");
    }
}

static void add_repeats(SourceWriter *writer, const CallStep *step, GPtrArray *arguments)
{
    const int index = parameter_index(step->call, PARAM_NEW_EVENT);
    const Value event = step->arguments[index];
    if (value_is_null(event)) {
        line(writer, 1, "for (int i = 0; i < %u; i++)", step->repeats + 1);
        add_checked(writer, 2, step, arguments);
        return;
    }
    add_checked(writer, 1, step, arguments);
    line(writer, 1, "for (int i = 1; i < %u; i++) {", step->repeats + 1);
    line(writer, 2, "cl_event previous = %s;", writer->names[event.number]);
    g_ptr_array_remove_range(arguments, (guint)index - 2, 2);
    g_ptr_array_insert(arguments, index - 2, g_strdup("1"));
    g_ptr_array_insert(arguments, index - 1, g_strdup("&previous"));
    add_checked(writer, 2, step, arguments);
    line(writer, 2, "%sclReleaseEvent(previous));", writer->plain ? "CHECK(" : "CLLEAK_OK(t, ");
    line(writer, 1, "}");
}

/* The object that the step gives up, where that may never have been made. */
static const char *doubtful_object(const SourceWriter *writer, const CallStep *step)
{
    const StepHandles inputs = step_inputs(writer->sequence, step);
    const Handle last = inputs.count ? inputs.handles[inputs.count - 1] : NO_HANDLE;
    const bool is_doubtful =
        step->stage == STAGE_TEARDOWN ? last >= FIRST_HANDLE : writer->may_be_null[last];
    return is_doubtful ? writer->names[last] : NULL;
}

void statement_add(SourceWriter *writer, const CallStep *step)
{
    const char *doubtful = doubtful_object(writer, step);
    declare_outputs(writer, step);
    g_autoptr(GPtrArray) arguments = source_arguments(writer, step);
    g_autofree char *mistake = step_mistake_sentence(step);
    if (mistake)
        line(writer, 1, "/* %s */", mistake);
    if (step_fills_disk(step)) {
        g_string_prepend(writer->data, "#include <signal.h>\n#include <sys/resource.h>\n\n");
        source_need_helper(writer, limit_files);
        line(writer, 1, "limit_files(%u);", (unsigned)step->mistake.value.number);
    }
    if (doubtful)
        line(writer, 1, "if (%s)", doubtful);
    if (step->result)
        add_creation(writer, step, arguments);
    else if (step->repeats)
        add_repeats(writer, step, arguments);
    else
        add_checked(writer, doubtful ? 2 : 1, step, arguments);
    if (step_fills_disk(step))
        line(writer, 1, "limit_files(RLIM_INFINITY);");
    if (signatures[step->call].action == ACTION_BUILD &&
        !value_is_null(step_argument(step, PARAM_CALLBACK))) {
        source_need_helper(writer, await_build);
        const Handle program = step->result ? step->result : (Handle)step->arguments[0].number;
        line(writer, 1, "await_build(%s);", writer->names[program]);
    }
}
