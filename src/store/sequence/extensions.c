#include "store/sequence/sequence.h"

static const char version_helper[] =
    "/* Version 0.9.5 gave the functions that record a command a third parameter, `properties`. "
    "*/\n"
    "static int has_properties(cl_device_id device)\n{\n"
    "    static cl_name_version all[256];\n"
    "    if (!all[0].version)\n"
    "        clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof all, all, NULL);\n"
    "    for (int i = 0; i < 256; i++)\n"
    "        if (strcmp(all[i].name, \"cl_khr_command_buffer\") == 0)\n"
    "            return all[i].version >= CL_MAKE_VERSION(0, 9, 5);\n"
    "    return 0;\n}\n";

/* "cl_context, void *". Those of a recorded command begin after its properties. */
static char *parameter_types(CallId function)
{
    const bool records = call_records_command(function);
    const Parameter *parameters = signatures[call_core(function)].parameters;
    GString *types = g_string_new(NULL);
    for (size_t i = records ? 1 : 0; parameters[i].kind; i++) {
        const char *type = !records                                ? parameters[i].declared
                           : parameters[i].kind == PARAM_WAITS     ? "const cl_uint *"
                           : parameters[i].kind == PARAM_NEW_EVENT ? "cl_uint *, void *"
                                                                   : parameters[i].declared;
        if (call_position(function, i, true) >= 0)
            g_string_append_printf(types, "%s%s", types->len ? ", " : "", type);
    }
    return g_string_free(types, FALSE);
}

/* Returns the name of the variable that holds the function's address. */
static char *declare(SourceNames *names, CallId function)
{
    const char *name = call_names[function];
    const bool records = call_records_command(function);
    g_autofree char *types = parameter_types(function);
    if (records && !strstr(names->data->str, "sync_point"))
        g_string_append(names->data, "static cl_uint sync_point;\n");
    if (!records || call_is_launch(call_core(function))) {
        g_string_append_printf(names->data, "static %s(*%s)(%s%s);\n",
                               signatures[function].makes ? "void *" : "cl_int ", name,
                               records ? "void *, cl_command_queue, const cl_ulong *, " : "",
                               types);
        return g_strdup(name);
    }
    source_need_helper(names, version_helper);
    g_string_append_printf(
        names->data,
        "static union {\n    void *address;\n"
        "    cl_int (*now)(void *, cl_command_queue, const cl_ulong *, %2$s);\n"
        "    cl_int (*old)(void *, cl_command_queue, %2$s);\n} %1$s;\n"
        "#define %1$s(commands, queue, properties, ...) \\\n"
        "    (has_properties(%3$s) ? %1$s.now(commands, queue, properties, __VA_ARGS__) \\\n"
        "        : %1$s.old(commands, queue, __VA_ARGS__))\n",
        name, types, names->names[THE_DEVICE]);
    return g_strconcat(name, ".address", NULL);
}

void source_add_extensions(StatementWriter *writer)
{
    const Sequence *sequence = writer->names->sequence;
    bool is_declared[CALL_IDS] = {false};
    for (size_t i = 0; i < sequence->step_count; i++) {
        const CallId function = step_function(&sequence->steps[i]);
        if (!signatures[function].extension || is_declared[function])
            continue;
        is_declared[function] = true;
        g_autofree char *variable = declare(writer->names, function);
        g_string_append_printf(
            writer->body,
            "    %s =\n        clGetExtensionFunctionAddressForPlatform(%s, \"%s\");\n", variable,
            writer->names->names[THE_PLATFORM], call_names[function]);
        g_string_append_printf(writer->body,
                               writer->plain ? "    CHECK(!%s);\n"
                                             : "    if (!clleak_require(t, %s, \"the driver lacks "
                                               "a function\"))\n        return;\n",
                               variable);
    }
}
