#include "analysis/explain/explanation.h"

#include "analysis/explain/api.h"
#include "analysis/explain/frames.h"

const char *const general_scenarios[] = {"context", "build", "enqueue", NULL};

const char *ground_verdict(Ground ground)
{
    if (ground == GROUND_GROWS)
        return verdict_names[VERDICT_LEAK];
    return ground_is_one_time(ground) ? verdict_names[VERDICT_ONE_TIME] : "unknown";
}

bool ground_is_one_time(Ground ground)
{
    return ground == GROUND_MEASURED || ground == GROUND_INITIALISER;
}

const char *ground_words(Ground ground)
{
    static const char *const words[] = {
        [GROUND_GROWS] = "matches a growing stack",
        [GROUND_OBJECT] = "may be an unreleased object",
        [GROUND_MANY] = "many blocks",
        [GROUND_NEAR_LEAK] = "resembles a growing stack",
        [GROUND_PINNED] = "an object may hold it",
        [GROUND_EXCERPT] = "the log is incomplete",
        [GROUND_UNSETTLED] = "measuring did not tell",
        [GROUND_NO_SCENARIO] = "no scenario for the call",
        [GROUND_OTHER_DRIVER] = "its driver was not measured",
        [GROUND_CUT_OFF] = "the stack is cut off",
        [GROUND_NOT_OPENCL] = "not seen to be OpenCL's",
        [GROUND_MEASURED] = "does not grow when repeated",
        [GROUND_INITIALISER] = "initialisation",
    };
    return words[ground];
}

/* The loader starts every installed driver, so merely appearing in a log is not being used. */
static double weight_of_use(const Origin *origin)
{
    const bool started = origin->initialiser || (origin->call && api_discovers(origin->call));
    return started ? 1e-6 : 1;
}

static double use_of(const RunFindings *run, const char *driver)
{
    double use = 0;
    for (guint i = 0; i < run->findings->len; i++)
        if (finding_at(run, i)->origin.driver == driver)
            use += weight_of_use(&finding_at(run, i)->origin);
    for (guint i = 0; i < run->accesses->len; i++)
        if (g_array_index(run->accesses, Origin, i).driver == driver)
            use += weight_of_use(&g_array_index(run->accesses, Origin, i));
    return use;
}

static void decide_driver(RunFindings *run)
{
    double most = 0;
    for (const KnownDriver *known = known_drivers; known->name; known++) {
        const double use = use_of(run, known->name);
        if (use > most) {
            most = use;
            run->driver = known->name;
        }
    }
    const bool others = most >= 1 && run->driver != module_driver(run->placement.module);
    run->same_driver = run->placement.presence == PRESENCE_PROVEN && !others;
}

static RunFindings *trace_run(const Explanation *explanation, const LogRun *logged)
{
    RunFindings *run = g_new0(RunFindings, 1);
    run->run = logged;
    run->findings = g_array_new(FALSE, FALSE, sizeof(ExplainedRecord));
    run->accesses = g_array_new(FALSE, FALSE, sizeof(Origin));
    run->placement = (Placement){
        .module = explanation->module,
        .binary = explanation->binary,
        .entry_points = explanation->found ? explanation->found->entry_points : NULL,
    };
    placement_find(&run->placement, logged);

    g_autoptr(Tracer) tracer = tracer_new(logged, &run->placement);
    for (guint i = 0; i < logged->records->len; i++) {
        ExplainedRecord finding = {.record = logged->records->pdata[i], .ground = GROUND_UNSETTLED};
        finding.origin = tracer_origin(tracer, finding.record->frames);
        finding.scenario = api_scenario(finding.origin.call);
        g_array_append_val(run->findings, finding);
    }
    for (guint i = 0; i < logged->accesses->len; i++) {
        const BadAccess *access = logged->accesses->pdata[i];
        const Origin origin = tracer_origin(tracer, access->frames);
        g_array_append_val(run->accesses, origin);
    }
    decide_driver(run);
    return run;
}

static void run_findings_free(gpointer data)
{
    RunFindings *run = data;
    g_array_unref(run->findings);
    g_array_unref(run->accesses);
    g_free(run);
}

/* The library that an .icd file names may only forward to the one that does the work. */
static const char *driver_library(const FoundDriver *found)
{
    for (guint i = 0; i < found->entry_points->len; i++) {
        const EntryPoint *entry = found->entry_points->pdata[i];
        if (g_str_equal(entry->call, "clCreateContext"))
            return entry->module;
    }
    return found->driver->library.path;
}

Explanation *explanation_new(const Log *log, const FoundDriver *found)
{
    Explanation *explanation = g_new0(Explanation, 1);
    explanation->found = found;
    const char *library = found ? driver_library(found) : NULL;
    if (library) {
        explanation->binary = binary_open(library);
        explanation->module = g_path_get_basename(library);
    }
    explanation->runs = g_ptr_array_new_with_free_func(run_findings_free);
    for (guint i = 0; i < log->runs->len; i++)
        g_ptr_array_add(explanation->runs, trace_run(explanation, log->runs->pdata[i]));
    return explanation;
}

void explanation_free(Explanation *explanation)
{
    g_ptr_array_unref(explanation->runs);
    g_clear_pointer(&explanation->binary, binary_free);
    g_free(explanation->module);
    g_free(explanation);
}

bool explanation_same_driver(const Explanation *explanation)
{
    for (guint i = 0; i < explanation->runs->len; i++)
        if (((const RunFindings *)explanation->runs->pdata[i])->same_driver)
            return true;
    return false;
}

static void add_once(GPtrArray *names, const char *name)
{
    if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static void add_scenarios(GPtrArray *names, const ExplainedRecord *finding)
{
    const Origin *origin = &finding->origin;
    add_once(names, finding->scenario);
    if (origin->call || origin->initialiser ||
        (origin->owner != OWNER_DRIVER && origin->owner != OWNER_HELPER))
        return;
    for (const char *const *name = general_scenarios; *name; name++)
        add_once(names, *name);
}

char **explanation_scenarios(const Explanation *explanation)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint r = 0; r < explanation->runs->len; r++) {
        const RunFindings *run = explanation->runs->pdata[r];
        for (guint i = 0; i < run->findings->len; i++)
            add_scenarios(names, finding_at(run, i));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}
