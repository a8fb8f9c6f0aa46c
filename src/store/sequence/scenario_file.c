#include "store/sequence/sequence.h"

#include "model/source.h"
#include "util/util.h"

#include <string.h>

typedef struct {
    const Sequence *sequence;
    StatementWriter writer;
    GString *functions;
    bool opens; /* it calls clleak_open */
} ScenarioFile;

static const char supports_helper[] =
    "static bool supports(struct clleak *t, cl_device_info feature, cl_ulong bits, const char "
    "*otherwise)\n{\n"
    "    cl_ulong value = 0;\n"
    "    clGetDeviceInfo(t->device, feature, sizeof value, &value, NULL);\n"
    "    return clleak_require(t, value & bits, otherwise);\n}\n";

static bool is_of_clleak_open(const ScenarioFile *file, const CallStep *step)
{
    const Handle subject = step->result ? step->result : (Handle)step->arguments[0].number;
    return step->shared && !file->writer.plain && subject <= FIRST_HANDLE + 1;
}

/* An object that more than one function names is at file scope. */
static void place_objects(ScenarioFile *file)
{
    SourceNames *names = file->writer.names;
    for (size_t i = 0; i < file->sequence->step_count; i++) {
        const CallStep *step = &file->sequence->steps[i];
        const StepHandles made = step_outputs(file->sequence, step, NULL);
        const StepHandles taken = step_inputs(file->sequence, step);
        for (size_t k = 0; k < made.count; k++)
            file->writer.at_file_scope[made.handles[k]] =
                step->stage == STAGE_SETUP || step->on_thread;
        for (size_t k = 0; step->on_thread && k < taken.count; k++)
            file->writer.at_file_scope[taken.handles[k]] = true;
        if (step->result && is_of_clleak_open(file, step)) {
            file->opens = true;
            names->names[step->result] =
                g_strconcat("t->", handle_table[names->types[step->result]].noun, NULL);
        }
    }
    /* The members of an array go together. */
    for (size_t i = 0; i < file->sequence->step_count; i++) {
        const StepHandles made = step_outputs(file->sequence, &file->sequence->steps[i], NULL);
        for (size_t k = 1; !file->sequence->steps[i].result && k < made.count; k++)
            file->writer.at_file_scope[made.handles[0]] |=
                file->writer.at_file_scope[made.handles[k]];
    }
}

static void add_function(ScenarioFile *file, const char *head, const char *prologue,
                         const char *epilogue)
{
    StatementWriter *writer = &file->writer;
    const bool uses_t = writer->plain ||
                        g_regex_match_simple("\\bt\\b", writer->body->str, G_REGEX_RAW, 0) ||
                        *epilogue;
    g_string_append_printf(
        file->functions, "%s\n{\n%s%s%s%s%s}\n\n", head, prologue, uses_t ? "" : "    (void)t;\n",
        writer->uses_error ? "    cl_int error;\n" : "", writer->body->str, epilogue);
}

/* Returns the index after the run of steps. */
static size_t add_thread(ScenarioFile *file, size_t index)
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
    StatementWriter *writer = &file->writer;
    GString *outer = writer->body;
    const bool outer_uses_error = writer->uses_error;
    g_autoptr(GString) body = writer->body = g_string_new(NULL);
    writer->uses_error = false;
    writer->stop = "return NULL;";
    const CallStep *steps = file->sequence->steps;
    for (const Stage stage = steps[index].stage;
         index < file->sequence->step_count && steps[index].on_thread &&
         steps[index].stage == stage;
         index++)
        statement_add(writer, &steps[index]);
    g_autofree char *name = source_new_name(writer->names, "thread_work");
    g_autofree char *head = g_strdup_printf("static void *%s(void *data)", name);
    g_string_append(body, "    return data;\n");
    add_function(file, head, writer->plain ? "" : "    struct clleak *t = data;\n", "");
    source_need_helper(writer->names, writer->plain ? plain_helper : helper);
    writer->body = outer;
    writer->uses_error = outer_uses_error;
    writer->stop = "return;";
    g_string_append_printf(outer,
                           writer->plain ? "    on_new_thread(%s);\n"
                                         : "    if (!on_new_thread(t, %s))\n        return;\n",
                           name);
    return index;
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

static void require(ScenarioFile *file, const char *query, const char *bits, const char *noun)
{
    source_need_helper(file->writer.names, supports_helper);
    g_string_append_printf(
        file->writer.body,
        "    if (!supports(t, %s, %s, \"the device has no %s\"))\n        return;\n", query, bits,
        noun);
}

/* So that on another device the scenario is unsupported, rather than an error. */
static void add_requirements(ScenarioFile *file)
{
    static const struct {
        ObjectType type;
        const char *query, *noun;
    } features[] = {{OBJECT_IMAGE, "CL_DEVICE_IMAGE_SUPPORT", "images"},
                    {OBJECT_SVM, "CL_DEVICE_SVM_CAPABILITIES", "shared virtual memory"},
                    {OBJECT_PIPE, "CL_DEVICE_MAX_PIPE_ARGS", "pipes"},
                    {OBJECT_SAMPLER, "CL_DEVICE_IMAGE_SUPPORT", "samplers"}};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        if (makes(file->sequence, features[i].type))
            require(file, features[i].query, "-1", features[i].noun);
    }
    if (has_unordered_queue(file->sequence))
        require(file, "CL_DEVICE_QUEUE_PROPERTIES", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                "out-of-order queues");
}

/* Returns what the scenario's struct names for this stage, or NULL. */
static const char *add_stage(ScenarioFile *file, Stage stage)
{
    static const char *const functions[] = {"setup", "iterate", "teardown"};
    StatementWriter *writer = &file->writer;
    g_autoptr(GString) body = writer->body = g_string_new(NULL);
    writer->uses_error = false;
    if (stage == STAGE_SETUP && !writer->plain)
        add_requirements(file);
    if (stage == STAGE_SETUP)
        source_add_extensions(writer);
    if (stage == STAGE_LOOP && sequence_varies(file->sequence))
        g_string_append_printf(body, "    varied = (varied + %d) %% %d;\n", VARYING_STRIDE,
                               VARYING_RANGE);
    const size_t before_steps = body->len;
    for (size_t i = 0; i < file->sequence->step_count;) {
        const CallStep *step = &file->sequence->steps[i];
        if (step->stage == stage && step->on_thread) {
            i = add_thread(file, i);
            continue;
        }
        if (step->stage == stage && !is_of_clleak_open(file, step))
            statement_add(writer, step);
        i++;
    }
    const bool opens = file->opens && stage == STAGE_SETUP,
               closes = file->opens && stage == STAGE_TEARDOWN;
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
    add_function(file, head, "", closes ? "    clleak_close(t);\n" : "");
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
    g_autoptr(SourceNames) names = source_names_new(sequence, false);
    g_autoptr(GString) functions = g_string_new(NULL);
    ScenarioFile file = {sequence, {.names = names, .stop = "return;"}, functions, false};
    place_objects(&file);
    const char *setup = add_stage(&file, STAGE_SETUP);
    add_stage(&file, STAGE_LOOP);
    const char *teardown = add_stage(&file, STAGE_TEARDOWN);

    GString *text = g_string_new(NULL);
    add_includes(text, sequence);
    g_autofree char *escaped = text_c_escaped(summary);
    g_string_append_printf(text, "%s%s%s%s", names->data->str, names->data->len ? "\n" : "",
                           names->helpers->str, functions->str);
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
    g_autoptr(SourceNames) names = source_names_new(sequence, true);
    g_autoptr(GString) functions = g_string_new(NULL);
    ScenarioFile file = {sequence, {.names = names, .plain = true}, functions, false};
    place_objects(&file);
    add_stage(&file, STAGE_SETUP);
    add_stage(&file, STAGE_LOOP);
    return g_strchomp(g_strconcat(names->data->str, names->data->len ? "\n" : "",
                                  names->helpers->str, functions->str, NULL));
}
