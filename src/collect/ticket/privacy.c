#include "collect/ticket/privacy.h"

#include "store/store.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#define ANY_HOME "(?:/var|/export)?/(?:home|Users)/([^/\\s:;,\"'`<>()\\\\]+)"

/* Stock names of accounts and machines, and words of this field. They identify nobody, and stand
 * for other things far more often, so they go only where they are plainly used as a name. */
static const char ordinary_words[] =
    "admin amd app arm binary buffer build builder ci cl clang clleak context cpu cuda data debian "
    "default dev device docker driver enqueue error event fedora file gpu guest host image intel "
    "jenkins kernel leak lib lifecycle link linux llvm local localhost main master max memory mesa "
    "min nightly node nvidia opencl platform pocl program queue release root runner rusticl "
    "server size source svm test thread time ubuntu user work worker";

/* Their values are clleak's own words, or the names of code. */
static const char *const impersonal_keys[] = {
    "verdict",  "growth",        "shape",        "unit",     "phase", "stop_reason",
    "blame",    "offset",        "build_id",     "function", "call",  "type",
    "error",    "signal",        "metric",       "variant",  "per",   "started",
    "finished", "source_sha256", "explained_by", NULL,
};

typedef struct {
    GRegex *pattern;
    const char *replacement;
} Rule;

struct Privacy {
    GArray *rules; /* Rule, in the order to apply them */
};

static void rule_clear(Rule *rule)
{
    g_regex_unref(rule->pattern);
}

/* Each "NAME" in the pattern stands for the literal `name`. */
static void add_rule(Privacy *privacy, const char *pattern, const char *name,
                     const char *replacement)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *literal = g_regex_escape_string(valid, -1);
    g_autoptr(GString) text = g_string_new(pattern);
    g_string_replace(text, "NAME", literal, 0);
    const Rule rule = {g_regex_new(text->str, G_REGEX_RAW, 0, NULL), replacement};
    if (rule.pattern) /* a name too long for a pattern is no real one */
        g_array_append_val(privacy->rules, rule);
}

static bool is_ordinary(const char *name)
{
    g_auto(GStrv) words = g_strsplit(ordinary_words, " ", -1);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return !name[1] || !name[strspn(name, G_CSET_DIGITS ".")] ||
           g_strv_contains((const char *const *)words, lower);
}

static void hide_name(Privacy *privacy, const char *name, const char *replacement)
{
    if (!name || !*name)
        return;
    if (is_ordinary(name))
        add_rule(privacy,
                 "(?<=/)NAME(?=/)|(?<![\\w-])NAME(?=@)|"
                 "(?:@|-of-|\\b(?i:user|host|(?:user|host|log)name)[ :=]+)\\KNAME(?![\\w-])",
                 name, replacement);
    else if (strlen(name) < 4) /* too short to be a name inside an identifier */
        add_rule(privacy, "(?<!\\w)NAME(?!\\w)|(?<=/)NAME(?=_)", name, replacement);
    else
        add_rule(privacy,
                 "\\b(?:CL|cl|clleak)_\\w+(*SKIP)(*FAIL)|(?<![[:alnum:]])NAME(?![[:alnum:]])", name,
                 replacement);
}

static void hide_user(Privacy *privacy, const char *name)
{
    hide_name(privacy, name, "USER");
    if (!name || strlen(name) < 3 || !g_ascii_islower(name[0]))
        return;
    g_autofree char *capitalised = g_strdup(name);
    capitalised[0] = g_ascii_toupper(name[0]);
    hide_name(privacy, capitalised, "User");
}

static void hide_host(Privacy *privacy, const char *name)
{
    if (!name)
        return;
    g_autofree char *first_part = g_strndup(name, strcspn(name, "."));
    hide_name(privacy, name, "HOST");
    hide_name(privacy, first_part, "HOST");
}

/* "/root" is a home only at the start of a path, which may follow a compiler's -I or -L. */
static void hide_home(Privacy *privacy, const char *path)
{
    g_autofree char *home = path && *path == '/' ? g_canonicalize_filename(path, NULL) : NULL;
    if (home && home[1])
        add_rule(privacy,
                 strchr(home + 1, '/') ? "NAME(?![\\w-])"
                                       : "(?:(?<![\\w.])|(?<=-[IL]))NAME(?![\\w-])",
                 home, "~");
}

/* The run may have been made by somebody else. */
static void hide_home_owners(Privacy *privacy, const Run *run)
{
    json_t *json = store_run_to_json(run);
    g_autofree char *text = store_json_dump(json);
    json_decref(json);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) home = g_regex_new(ANY_HOME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(home, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *owner = g_match_info_fetch(match, 1);
        if (g_hash_table_add(seen, owner))
            hide_user(privacy, owner);
    }
}

Privacy *privacy_new(const Run *run)
{
    Privacy *privacy = g_new0(Privacy, 1);
    privacy->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(privacy->rules, (GDestroyNotify)rule_clear);
    const struct passwd *account = getpwuid(getuid());
    hide_home(privacy, g_getenv("HOME"));
    hide_home(privacy, account ? account->pw_dir : NULL);
    add_rule(privacy, ANY_HOME, "", "~");

    hide_host(privacy, run->options.label);
    hide_host(privacy, g_get_host_name());
    hide_host(privacy, g_getenv("HOSTNAME"));
    if (strcmp(g_get_real_name(), "Unknown") != 0)
        hide_name(privacy, g_get_real_name(), "USER");
    const char *const users[] = {g_get_user_name(), g_getenv("USER"), g_getenv("LOGNAME"),
                                 g_getenv("SUDO_USER")};
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
        hide_user(privacy, users[i]);
    hide_home_owners(privacy, run);
    return privacy;
}

void privacy_free(Privacy *privacy)
{
    if (!privacy)
        return;
    g_array_unref(privacy->rules);
    g_free(privacy);
}

char *privacy_text(const Privacy *privacy, const char *text)
{
    char *shown = g_strdup(text);
    for (guint i = 0; i < privacy->rules->len; i++) {
        const Rule *rule = &g_array_index(privacy->rules, Rule, i);
        g_autofree char *before = shown;
        shown = g_regex_replace_literal(rule->pattern, before, -1, 0, rule->replacement, 0, NULL);
    }
    return shown;
}

/* A built-in scenario's name and summary are clleak's words as well. */
static bool is_impersonal(const json_t *object, const char *key)
{
    const bool built_in = json_is_string(json_object_get(object, "source")) &&
                          !json_is_true(json_object_get(object, "own_scenario"));
    return g_strv_contains(impersonal_keys, key) ||
           (built_in && (strcmp(key, "scenario") == 0 || strcmp(key, "summary") == 0));
}

static void hide_in_json(const Privacy *privacy, json_t *json)
{
    if (json_is_string(json)) {
        g_autofree char *shown = privacy_text(privacy, json_string_value(json));
        json_string_set_nocheck(json, shown);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        hide_in_json(privacy, json_array_get(json, i));
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value)
        if (!json_is_string(value) || !is_impersonal(json, key))
            hide_in_json(privacy, value);
}

Run *privacy_run(const Privacy *privacy, const Run *run, GError **error)
{
    json_t *json = store_run_to_json(run);
    hide_in_json(privacy, json);
    Run *shown = store_run_from_json(json, error);
    json_decref(json);
    if (shown && run->options.label) {
        g_clear_pointer(&shown->options.label, g_free);
        g_clear_pointer(&shown->machine.label, g_free);
    }
    return shown;
}
