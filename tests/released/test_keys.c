/* Fresh output has every released JSON key and CSV column. README.md explains the lists. */
#include "released/released.h"

#include <glob.h>

static bool has_type(const json_t *value, const char *type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    return g_str_equal(type, names[json_typeof(value)]) ||
           (json_is_integer(value) && g_str_equal(type, "number"));
}

/* What one step of a path leads to from each of `parents`. Counts the objects that lack it. */
static json_t *children(json_t *parents, const char *step, size_t *missing)
{
    json_t *found = json_array();
    *missing = 0;
    for (size_t i = 0; i < json_array_size(parents); i++) {
        json_t *parent = json_array_get(parents, i), *child;
        const char *key;
        if (g_str_equal(step, "*")) {
            json_array_extend(found, parent);
            json_object_foreach (parent, key, child)
                json_array_append(found, child);
        } else if (json_is_object(parent)) {
            child = json_object_get(parent, step);
            *missing += child == NULL;
            json_array_append(found, child);
        }
    }
    return found;
}

/* ALL_OF also demands a value for each key, so that no line of a list goes untried. */
typedef enum { ALL_OF, SOME_OF } Extent;

static void check_key(json_t *documents, const char *name, const char *line, Extent extent)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_auto(GStrv) steps = g_strsplit(words[0], "/", -1);
    g_autoptr(json_t) values = json_incref(documents);
    size_t missing = 0, right = 0, wrong = 0;
    for (char **step = steps; *step; step++) {
        g_autoptr(json_t) parents = values;
        values = children(parents, *step, &missing);
    }
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        right += has_type(value, words[1]);
        wrong += !has_type(value, words[1]) && !json_is_null(value);
    }
    const char *const *flags = (const char *const *)words + 2;
    CHECK_THAT(!missing || g_strv_contains(flags, "optional"), "%s lacks %s", name, words[0]);
    CHECK_THAT(!wrong, "%s: %s is no longer of type %s", name, words[0], words[1]);
    CHECK_THAT(right || extent == SOME_OF || g_strv_contains(flags, "rare"),
               "%s has no value for %s", name, words[0]);
}

static void check_documents(json_t *documents, const char *name, Extent extent, const char *list)
{
    g_auto(GStrv) lines =
        g_strsplit(test_read(FORMAT(RELEASED_DIR "/keys/%s.txt", list)), "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            check_key(documents, name, *line, extent);
    for (size_t i = 0; i < json_array_size(documents); i++)
        CHECK_INT(number_at(json_array_get(documents, i), "format"), 1);
}

/* Checks the files that match, taken together. */
static void check_files(const char *pattern, Extent extent, const char *list)
{
    glob_t files = {0};
    g_autoptr(json_t) documents = json_array();
    CHECK_THAT(glob(pattern, GLOB_BRACE, NULL, &files) == 0, "there is no %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        json_array_append_new(documents, load_json(files.gl_pathv[i]));
    globfree(&files);
    check_documents(documents, pattern, extent, list);
}

/* Keeps what `report` and `analyze` print for each run as COMMAND/RUN.json. */
static void read_again(const char *const *runs)
{
    for (; *runs; runs++) {
        g_autoptr(Outcome) report = expect(0, "report %s --json", *runs);
        g_autoptr(Outcome) analysis = expect(0, "analyze %s --json", *runs);
        test_file(FORMAT("report/%s.json", *runs), report->out);
        test_file(FORMAT("analyze/%s.json", *runs), analysis->out);
    }
}

/* The value in the first result's samples, where row 0 follows the header. */
static double sample(const char *run, const char *column, guint row)
{
    g_autoptr(json_t) json = load_json(FORMAT("%s/run.json", run));
    const char *path = FORMAT("%s/%s", run, text_at(json, "results/0/samples"));
    g_auto(GStrv) lines = g_strsplit(test_read(path), "\n", -1);
    if (!CHECK(g_strv_length(lines) > row + 1))
        return 0;
    g_auto(GStrv) headings = g_strsplit(lines[0], ",", -1);
    g_auto(GStrv) cells = g_strsplit(lines[row + 1], ",", -1);
    for (guint i = 0; headings[i] && cells[i]; i++)
        if (g_str_equal(headings[i], column))
            return g_ascii_strtod(cells[i], NULL);
    CHECK_THAT(false, "%s lacks the column %s", path, column);
    return 0;
}

static void check_columns(const char *run, const char *stored)
{
    const char *text = test_read(stored);
    g_auto(GStrv) columns = g_strsplit(test_keep(g_strndup(text, strcspn(text, "\n"))), ",", -1);
    for (char **column = columns; *column; column++)
        sample(run, *column, 0);
    CHECK_INT(sample(run, "iteration", 50), 50);
}

TEST(run_report_and_analyze)
{
    record("run options untraced");
    read_again((const char *const[]){"run", "cases", "dying", "options", "untraced", NULL});
    check_files("printed/*.json", ALL_OF, "run");
    check_files("{run,cases,dying,options,untraced}/run.json", ALL_OF, "run");
    check_files("report/*.json", ALL_OF, "run");
    check_files("analyze/*.json", ALL_OF, "run");

    check_columns("run", RELEASED_DIR "/stored/run/faulty/build.csv");
    CHECK_INT(sample("run", "heap", 50) - sample("run", "heap", 40), 640);
}

TEST(watch)
{
    record("watch");
    read_again((const char *const[]){"watch-application", "watch-driver", "watch-crash", NULL});
    const char *const patterns[] = {"printed/*.json", "watch-*/run.json", "report/*.json",
                                    "analyze/*.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        check_files(patterns[i], SOME_OF, "run");
        check_files(patterns[i], ALL_OF, "watch");
    }

    check_columns("watch-application", RELEASED_DIR "/stored/watch-application/good/app.csv");
    CHECK_INT(sample("watch-application", "cl_event", 50), 50);
}

TEST(analyze_a_memory_log)
{
    record("log");
    check_files("printed/log.json", SOME_OF, "run");
    g_autoptr(json_t) json = load_json("printed/log.json");
    CHECK_STR(text_at(json, "results/0/scenario"), "memory.csv");
    CHECK_INT(number_at(json, "results/0/metrics/rss/rate"), 8);
}

TEST(blame_causes_and_fates_of_a_run_and_its_reduction)
{
    record("causes reduced");
    read_again((const char *const[]){"causes", NULL});
    const char *const patterns[] = {"printed/causes.json", "causes/run.json", "report/*.json",
                                    "analyze/*.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        check_files(patterns[i], ALL_OF, "blame");
        check_files(patterns[i], ALL_OF, "fates");
    }
    check_columns("causes", STORED_7653BFD "/causes/building/build.csv");

    const char *reduced = "{printed/reduced,reduced/run}.json";
    check_files(reduced, SOME_OF, "run");
    check_files(reduced, SOME_OF, "blame");
    check_files(reduced, ALL_OF, "listing");
}

TEST(the_inventory_of_a_watched_run)
{
    record("frames");
    read_again((const char *const[]){"frames-events", "frames-heap", "frames-driver", NULL});
    const char *const patterns[] = {"printed/*.json", "frames-*/run.json", "report/*.json",
                                    "analyze/*.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        check_files(patterns[i], ALL_OF, "blame");
        check_files(patterns[i], ALL_OF, "inventory");
    }
    check_columns("frames-events", STORED_7653BFD "/frames-events/good/frames.csv");
}

TEST(explore_alone_and_in_a_night)
{
    record("explored finds");
    const char *const patterns[] = {"printed/explored.json", "explored/run.json",
                                    "finds/*/explore.run/run.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        check_files(patterns[i], SOME_OF, "run");
        check_files(patterns[i], SOME_OF, "blame");
        check_files(patterns[i], ALL_OF, "listing");
        check_files(patterns[i], ALL_OF, "explored");
    }
    check_files("{printed/finds,finds/*/night}.json", SOME_OF, "nightly");
    g_autoptr(json_t) night = load_json("printed/finds.json");
    CHECK(json_is_string(json_at(night, "found/0")));
}

TEST(the_run_of_a_log)
{
    record("processes");
    const char *documents = "{printed/processes,processes/run}.json";
    check_files(documents, SOME_OF, "run");
    check_files(documents, SOME_OF, "blame");
    CHECK_INT(sample("processes", "rss", 1) - sample("processes", "rss", 0), 8192);
}

TEST(list)
{
    record("list");
    check_files("printed/scenarios.json", ALL_OF, "scenarios");
    check_files("printed/drivers.json", ALL_OF, "drivers");
}

TEST(compare)
{
    record("run versions compare");
    check_files("printed/compare-*.json", ALL_OF, "compare");
}

TEST(nightly_accept_and_history)
{
    record("nightly");
    check_files("nightly/baseline.json", ALL_OF, "baseline");
    record("fix history retire");
    check_files("printed/{night-*,lost}.json", ALL_OF, "nightly");
    check_files("{nightly,retire}/*/night.json", ALL_OF, "nightly");
    check_files("nightly/*/run.json", SOME_OF, "run");
    check_files("nightly/*/again.run/run.json", SOME_OF, "run");
    check_files("printed/{accept,retire}.json", ALL_OF, "accept");
    check_files("printed/history.json", ALL_OF, "history");
}

TEST(ticket)
{
    record("versions ticket");
    check_files("printed/ticket.json", ALL_OF, "ticket");
    check_files("ticket/run.json", SOME_OF, "run");
    check_columns("ticket", RELEASED_DIR "/stored/ticket/samples.csv");
}

TEST(explain)
{
    record("explain");
    check_files("printed/explain.json", ALL_OF, "explain");
    check_files("explain/run.json", SOME_OF, "run");
    g_autoptr(json_t) json = load_json("printed/explain.json");
    g_autoptr(json_t) measured = json_pack("[O]", json_at(json, "measured"));
    check_documents(measured, "measured", SOME_OF, "run");
}
