#include "released/released.h"

#include "support/watching.h"

static Outcome *run_with(const char *const *start, const char *arguments)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(arguments, NULL, &words, NULL);
    g_autoptr(GArray) argv = g_array_new(TRUE, FALSE, sizeof(char *));
    g_array_append_vals(argv, start, g_strv_length((char **)start));
    g_array_append_vals(argv, words, words ? g_strv_length(words) : 0);
    return run_program((const char *const *)argv->data);
}

void record(const char *parts)
{
    const char *const start[] = {(RELEASED_DIR "/record"), CLLEAK_PROGRAM, TEST_DRIVER_LIBRARY, APP,
                                 NULL};
    g_autoptr(Outcome) outcome = run_with(start, parts);
    CHECK_STATUS(outcome, 0);
}

static void copy(const char *from, const char *to)
{
    g_autoptr(Outcome) outcome = RUN("cp", "-R", "--no-preserve=mode", from, to);
    CHECK_STATUS(outcome, 0);
}

void copy_stored(void)
{
    copy(RELEASED_DIR "/stored", "old");
}

void copy_stored_7653bfd(void)
{
    copy(STORED_7653BFD, "old");
}

Outcome *expect(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *arguments = g_strdup_vprintf(format, args);
    va_end(args);
    const char *const start[] = {"env",
                                 "-i",
                                 FORMAT("PATH=%s", test_path("tools")),
                                 FORMAT("TMPDIR=%s", g_get_tmp_dir()),
                                 FORMAT("OCL_ICD_VENDORS=%s", test_path("no-vendors/")),
                                 CLLEAK_PROGRAM,
                                 NULL};
    Outcome *outcome = run_with(start, arguments);
    CHECK_THAT(outcome->status == status, "clleak %s: exit status %d, not %d; stderr: %s",
               arguments, outcome->status, status, outcome->err);
    return outcome;
}

json_t *load_json(const char *path)
{
    json_error_t error;
    json_t *json = json_load_file(path, 0, &error);
    CHECK_THAT(json != NULL, "%s: %s", path, error.text);
    return json;
}

json_t *find_entry(json_t *array, const char *scenario, const char *metric)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *entry = json_array_get(array, i);
        if (g_strcmp0(text_at(entry, "scenario"), scenario) == 0 &&
            (!metric || g_strcmp0(text_at(entry, "metric"), metric) == 0))
            return entry;
    }
    return NULL;
}

void check_kept(json_t *stored, json_t *got, const char *path, const char *const *except)
{
    const char *key;
    json_t *value;
    if (json_is_object(stored) && json_is_object(got)) {
        json_object_foreach (stored, key, value) {
            if (!except || !g_strv_contains(except, key))
                check_kept(value, json_object_get(got, key), FORMAT("%s/%s", path, key), except);
        }
    } else if (json_array_size(stored) > 0 && json_array_size(stored) == json_array_size(got)) {
        for (size_t i = 0; i < json_array_size(stored); i++)
            check_kept(json_array_get(stored, i), json_array_get(got, i), FORMAT("%s/%zu", path, i),
                       except);
    } else if (json_is_number(stored) && json_is_number(got)) {
        CHECK_THAT(json_number_value(stored) == json_number_value(got), "%s is %.17g, not %.17g",
                   path, json_number_value(got), json_number_value(stored));
    } else {
        CHECK_THAT(json_equal(stored, got), "%s is %s", path, got ? "changed" : "gone");
    }
}

void check_change(const Outcome *outcome, const char *scenario, const char *metric,
                  const char *want)
{
    const char *got =
        text_at(find_entry(json_at(outcome->json, "changes"), scenario, metric), "change");
    CHECK_THAT(g_strcmp0(got, want) == 0, "%s is %s, not %s", scenario, got ? got : "absent", want);
}
