#include "store/sequence/sequence.h"

#include "model/source.h"

#include <string.h>

static const char supports_helper[] =
    "static bool supports(struct clleak *t, cl_device_info feature, cl_ulong bits, const char "
    "*otherwise)\n{\n"
    "    cl_ulong value = 0;\n"
    "    clGetDeviceInfo(t->device, feature, sizeof value, &value, NULL);\n"
    "    return clleak_require(t, value & bits, otherwise);\n}\n";

static bool is_of_clleak_open(const SourceWriter *writer, const CallStep *step)
{
    const Handle subject = step->result ? step->result : (Handle)step->arguments[0].number;
    return step->shared && !writer->plain && subject <= FIRST_HANDLE + 1;
}

/* An object that more than one function names is at file scope. */
static void place_objects(SourceWriter *writer)
{
    for (size_t i = 0; i < writer->sequence->step_count; i++) {
        const CallStep *step = &writer->sequence->steps[i];
        const StepHandles made = step_outputs(writer->sequence, step, NULL);
        const StepHandles taken = step_inputs(writer->sequence, step);
        for (size_t k = 0; k < made.count; k++)
            writer->at_file_scope[made.handles[k]] = step->stage == STAGE_SETUP || step->on_thread;
        for (size_t k = 0; step->on_thread && k < taken.count; k++)
            writer->at_file_scope[taken.handles[k]] = true;
        if (step->result && is_of_clleak_open(writer, step)) {
            writer->opens = true;
            writer->names[step->result] =
                g_strconcat("t->", handle_table[writer->types[step->result]].noun, NULL);
        }
    }
    /* The members of an array go together. */
    for (size_t i = 0; i < writer->sequence->step_count; i++) {
        const StepHandles made = step_outputs(writer->sequence, &writer->sequence->steps[i], NULL);
        for (size_t k = 1; !writer->sequence->steps[i].result && k < made.count; k++)
            writer->at_file_scope[made.handles[0]] |= writer->at_file_scope[made.handles[k]];
    }
}

static SourceWriter *writer_new(const Sequence *sequence, bool plain)
{
    SourceWriter *writer = g_new0(SourceWriter, 1);
    writer->sequence = sequence;
    writer->plain = plain;
    writer->stop = "return;";
    writer->names[THE_PLATFORM] = g_strdup(plain ? "platform" : "t->platform");
    writer->names[THE_DEVICE] = g_strdup(plain ? "device" : "t->device");
    writer->name_counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    writer->data = g_string_new(sequence_varies(sequence) ? "static cl_uint varied;\n" : "");
    writer->helpers = g_string_new(NULL);
    writer->functions = g_string_new(NULL);
    for (size_t i = 0; i < sequence->step_count; i++)
        step_outputs(sequence, &sequence->steps[i], writer->types);
    place_objects(writer);
    return writer;
}

/* Frees the writer, and returns all that it has written. */
static char *writer_end(SourceWriter *writer)
{
    char *text = g_strconcat(writer->data->str, writer->data->len ? "\n" : "", writer->helpers->str,
                             writer->functions->str, NULL);
    for (size_t i = 0; i < SEQUENCE_HANDLES; i++)
        g_free(writer->names[i]);
    g_hash_table_unref(writer->name_counts);
    g_string_free(writer->data, TRUE);
    g_string_free(writer->helpers, TRUE);
    g_string_free(writer->functions, TRUE);
    g_free(writer);
    return text;
}

static void add_function(SourceWriter *writer, const char *head, const char *prologue,
                         const char *epilogue)
{
    const bool uses_t = writer->plain ||
                        g_regex_match_simple("\\bt\\b", writer->body->str, G_REGEX_RAW, 0) ||
                        *epilogue;
    g_string_append_printf(
        writer->functions, "%s\n{\n%s%s%s%s%s}\n\n", head, prologue, uses_t ? "" : "    (void)t;\n",
        writer->uses_error ? "    cl_int error;\n" : "", writer->body->str, epilogue);
}

/* Returns the index after the run of steps. */
static size_t add_thread(SourceWriter *writer, size_t index)
{
    static const char helper[] =
        "static bool on_new_thread(struct clleak *t, void *(*function)(void *))\n{\n"
        "    pthread_t thread;\n"
        "    if (clleak_expect(t, pthread_create(&thread, NULL, function, t) == 0, \"no "
        "thread\"))\n"
        "        pthread_join(thread, NULL);\n"
        "    return clleak_running(t);\n}\n";
    static const char plain_helper[] = "static void on_new_thread(void *(*function)(void *))\n{\n"
                                       "    pthread_t thread;\n"
                                       "    CHECK(pthread_create(&thread, NULL, function, NULL) || "
                                       "pthread_join(thread, NULL));\n}\n";
    GString *outer = writer->body;
    const bool outer_uses_error = writer->uses_error;
    g_autoptr(GString) body = writer->body = g_string_new(NULL);
    writer->uses_error = false;
    writer->stop = "return NULL;";
    const CallStep *steps = writer->sequence->steps;
    for (const Stage stage = steps[index].stage;
         index < writer->sequence->step_count && steps[index].on_thread &&
         steps[index].stage == stage;
         index++)
        statement_add(writer, &steps[index]);
    g_autofree char *name = source_new_name(writer, "thread_work");
    g_autofree char *head = g_strdup_printf("static void *%s(void *data)", name);
    g_string_append(body, "    return data;\n");
    add_function(writer, head, writer->plain ? "" : "    struct clleak *t = data;\n", "");
    source_need_helper(writer, writer->plain ? plain_helper : helper);
    writer->body = outer;
    writer->uses_error = outer_uses_error;
    writer->stop = "return;";
    g_string_append_printf(outer,
                           writer->plain ? "    on_new_thread(%s);\n"
                                         : "    if (!on_new_thread(t, %s))\n        return;\n",
                           name);
    return index;
}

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
static char *declare_function(SourceWriter *writer, CallId function)
{
    const char *name = call_names[function];
    const bool records = call_records_command(function);
    g_autofree char *types = parameter_types(function);
    if (records && !strstr(writer->data->str, "sync_point"))
        g_string_append(writer->data, "static cl_uint sync_point;\n");
    if (!records || call_is_launch(call_core(function))) {
        g_string_append_printf(writer->data, "static %s(*%s)(%s%s);\n",
                               signatures[function].makes ? "void *" : "cl_int ", name,
                               records ? "void *, cl_command_queue, const cl_ulong *, " : "",
                               types);
        return g_strdup(name);
    }
    source_need_helper(writer, version_helper);
    g_string_append_printf(
        writer->data,
        "static union {\n    void *address;\n"
        "    cl_int (*now)(void *, cl_command_queue, const cl_ulong *, %2$s);\n"
        "    cl_int (*old)(void *, cl_command_queue, %2$s);\n} %1$s;\n"
        "#define %1$s(commands, queue, properties, ...) \\\n"
        "    (has_properties(%3$s) ? %1$s.now(commands, queue, properties, __VA_ARGS__) \\\n"
        "        : %1$s.old(commands, queue, __VA_ARGS__))\n",
        name, types, writer->names[THE_DEVICE]);
    return g_strconcat(name, ".address", NULL);
}

/* Declares the functions of extensions that the sequence calls, and looks them up. */
static void add_extensions(SourceWriter *writer)
{
    const Sequence *sequence = writer->sequence;
    bool is_declared[CALL_IDS] = {false};
    for (size_t i = 0; i < sequence->step_count; i++) {
        const CallId function = step_function(&sequence->steps[i]);
        if (!signatures[function].extension || is_declared[function])
            continue;
        is_declared[function] = true;
        g_autofree char *variable = declare_function(writer, function);
        g_string_append_printf(
            writer->body,
            "    %s =\n        clGetExtensionFunctionAddressForPlatform(%s, \"%s\");\n", variable,
            writer->names[THE_PLATFORM], call_names[function]);
        g_string_append_printf(writer->body,
                               writer->plain ? "    CHECK(!%s);\n"
                                             : "    if (!clleak_require(t, %s, \"the driver lacks "
                                               "a function\"))\n        return;\n",
                               variable);
    }
}

static bool makes(const Sequence *sequence, ObjectType type)
{
    for (size_t i = 0; i < sequence->step_count; i++)
        if (signatures[sequence->steps[i].call].makes == type && !sequence->steps[i].may_fail &&
            !signatures[sequence->steps[i].call].extension)
            return true;
    return false;
}

static bool has_unordered_queue(const Sequence *sequence)
{
    for (const CallStep *step = sequence->steps; step < sequence->steps + sequence->step_count;
         step++)
        if (signatures[step->call].makes == OBJECT_QUEUE && !step->may_fail &&
            step_queue_flags(sequence, step) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
            return true;
    return false;
}

static void require(SourceWriter *writer, const char *query, const char *bits, const char *noun)
{
    source_need_helper(writer, supports_helper);
    g_string_append_printf(
        writer->body, "    if (!supports(t, %s, %s, \"the device has no %s\"))\n        return;\n",
        query, bits, noun);
}

/* So that on another device the scenario is unsupported, rather than an error. */
static void add_requirements(SourceWriter *writer)
{
    static const struct {
        ObjectType type;
        const char *query, *noun;
    } features[] = {{OBJECT_IMAGE, "CL_DEVICE_IMAGE_SUPPORT", "images"},
                    {OBJECT_SVM, "CL_DEVICE_SVM_CAPABILITIES", "shared virtual memory"},
                    {OBJECT_PIPE, "CL_DEVICE_MAX_PIPE_ARGS", "pipes"},
                    {OBJECT_SAMPLER, "CL_DEVICE_IMAGE_SUPPORT", "samplers"}};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        if (makes(writer->sequence, features[i].type))
            require(writer, features[i].query, "-1", features[i].noun);
    }
    if (has_unordered_queue(writer->sequence))
        require(writer, "CL_DEVICE_QUEUE_PROPERTIES", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                "out-of-order queues");
}

/* Returns what the scenario's struct names for this stage, or NULL. */
static const char *add_stage(SourceWriter *writer, Stage stage)
{
    static const char *const functions[] = {"setup", "iterate", "teardown"};
    g_autoptr(GString) body = writer->body = g_string_new(NULL);
    writer->uses_error = false;
    if (stage == STAGE_SETUP && !writer->plain)
        add_requirements(writer);
    if (stage == STAGE_SETUP)
        add_extensions(writer);
    if (stage == STAGE_LOOP && sequence_varies(writer->sequence))
        g_string_append_printf(body, "    varied = (varied + %d) %% %d;\n", VARYING_STRIDE,
                               VARYING_RANGE);
    const size_t before_steps = body->len;
    for (size_t i = 0; i < writer->sequence->step_count;) {
        const CallStep *step = &writer->sequence->steps[i];
        if (step->stage == stage && step->on_thread) {
            i = add_thread(writer, i);
            continue;
        }
        if (step->stage == stage && !is_of_clleak_open(writer, step))
            statement_add(writer, step);
        i++;
    }
    const bool opens = writer->opens && stage == STAGE_SETUP,
               closes = writer->opens && stage == STAGE_TEARDOWN;
    if (body->len == 0 && stage != STAGE_LOOP && !writer->plain)
        return opens ? "clleak_open" : closes ? "clleak_close" : NULL;
    if (opens)
        g_string_insert(
            body, (gssize)before_steps,
            body->len == before_steps
                ? "    clleak_open(t);\n"
                : "    clleak_open(t);\n    if (!clleak_running(t))\n        return;\n");
    g_autofree char *head = g_strdup_printf("static void %s(%s)", functions[stage],
                                            writer->plain ? "void" : "struct clleak *t");
    add_function(writer, head, "", closes ? "    clleak_close(t);\n" : "");
    return functions[stage];
}

static void add_includes(GString *text, const Sequence *sequence)
{
    bool has_thread = false;
    for (size_t i = 0; i < sequence->step_count; i++) {
        source_allow_deprecated(text, sequence->steps[i].call);
        has_thread |= sequence->steps[i].on_thread;
    }
    g_string_append(text, "#include <clleak/scenario.h>\n");
    g_string_append(text, has_thread ? "#include <pthread.h>\n\n" : "\n");
}

static unsigned least_version(const Sequence *sequence)
{
    unsigned version = 0;
    for (size_t i = 0; i < sequence->step_count; i++)
        version = MAX(version, signatures[sequence->steps[i].call].since);
    return version;
}

char *scenario_file_text(const Sequence *sequence, const char *summary)
{
    SourceWriter *writer = writer_new(sequence, false);
    const char *setup = add_stage(writer, STAGE_SETUP);
    add_stage(writer, STAGE_LOOP);
    const char *teardown = add_stage(writer, STAGE_TEARDOWN);
    g_autofree char *definitions = writer_end(writer);

    GString *text = g_string_new(NULL);
    add_includes(text, sequence);
    g_autofree char *escaped = text_c_escaped(summary);
    g_string_append(text, definitions);
    g_string_append_printf(text,
                           "const struct clleak_scenario clleak_scenario = {\n    .version = "
                           "CLLEAK_SCENARIO_VERSION,\n    .summary = \"%s\",\n",
                           escaped);
    if (least_version(sequence) > 100)
        g_string_append_printf(text, "    .opencl = %u,\n", least_version(sequence));
    for (size_t i = 0; i < sequence->step_count && !strstr(text->str, ".extension = "); i++) {
        const Extension extension = signatures[sequence->steps[i].call].extension;
        if (extension)
            g_string_append_printf(text, "    .extension = \"%s\",\n", extension_names[extension]);
    }
    if (setup)
        g_string_append_printf(text, "    .setup = %s,\n", setup);
    g_string_append(text, "    .iterate = iterate,\n");
    if (teardown)
        g_string_append_printf(text, "    .teardown = %s,\n", teardown);
    return g_string_free(g_string_append(text, "};\n"), FALSE);
}

char *scenario_file_listing(const Sequence *sequence)
{
    SourceWriter *writer = writer_new(sequence, true);
    add_stage(writer, STAGE_SETUP);
    add_stage(writer, STAGE_LOOP);
    return g_strchomp(writer_end(writer));
}
