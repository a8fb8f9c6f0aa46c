#include "analysis/ticket/ticket.h"

#include "model/vendors.h"

#include <string.h>

/* Any part of a path in somebody else's home may be their name, so all of it is matched. */
#define PATH_PART "[^/\\s:;,\"'`<>()\\\\]+"
#define ANY_HOME "(?:/var|/export)?/(?:home|Users)/(" PATH_PART ")(?:/+" PATH_PART ")*"

/* A shorter value keeps no secret, and stands in most texts by chance. */
enum { SHORTEST_SECRET = 4 };

/* Stock names of accounts and machines, and words of this field. They identify nobody, and stand
 * for other things far more often, so they go only where they are plainly used as a name. */
static const char ordinary_words[] =
    "admin amd app arm binary buffer build builder ci cl clang clleak context cpu cuda data debian "
    "default dev device docker driver enqueue error event fedora file gpu guest host image intel "
    "jenkins kernel leak lib lifecycle link linux llvm local localhost main master max memory mesa "
    "min nightly node nvidia opencl platform pocl program queue release root runner rusticl "
    "server size source svm test thread time ubuntu user work worker";

typedef struct {
    GRegex *pattern;
    const char *replacement;
} PrivacyRule;

struct Privacy {
    GArray *rules;      /* PrivacyRule, in the order to apply them */
    GHashTable *users;  /* the names that have their rules */
    GPtrArray *secrets; /* the values that are withheld */
};

static void rule_clear(PrivacyRule *rule)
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
    const PrivacyRule rule = {g_regex_new(text->str, G_REGEX_RAW, 0, NULL), replacement};
    if (rule.pattern) /* a name too long for a pattern is no real one */
        g_array_append_val(privacy->rules, rule);
}

static bool is_ordinary(const char *name)
{
    g_auto(GStrv) words = g_strsplit(ordinary_words, " ", -1);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return !name[1] || !name[strspn(name, G_CSET_DIGITS ".")] || texts_contain(words, lower);
}

static void hide_name(Privacy *privacy, const char *name, const char *replacement)
{
    if (!*name)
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

void privacy_add_user(Privacy *privacy, const char *name)
{
    if (!name || !g_hash_table_add(privacy->users, g_strdup(name)))
        return;
    hide_name(privacy, name, "USER");
    if (strlen(name) < 3 || !g_ascii_islower(name[0]))
        return;
    g_autofree char *capitalised = g_strdup(name);
    capitalised[0] = g_ascii_toupper(name[0]);
    hide_name(privacy, capitalised, "User");
}

void privacy_add_host(Privacy *privacy, const char *name)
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

void privacy_add_home_owners(Privacy *privacy, const char *text)
{
    static GRegex *any_home;
    g_autoptr(GMatchInfo) match = text_match(&any_home, ANY_HOME, text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *owner = g_match_info_fetch(match, 1);
        privacy_add_user(privacy, owner);
    }
}

Privacy *privacy_new(const char *home, const char *other_home)
{
    Privacy *privacy = g_new0(Privacy, 1);
    privacy->rules = g_array_new(FALSE, FALSE, sizeof(PrivacyRule));
    g_array_set_clear_func(privacy->rules, (GDestroyNotify)rule_clear);
    privacy->users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    privacy->secrets = g_ptr_array_new_with_free_func(g_free);
    hide_home(privacy, home);
    hide_home(privacy, other_home);
    add_rule(privacy, ANY_HOME, "", "~");
    return privacy;
}

void privacy_free(Privacy *privacy)
{
    g_array_unref(privacy->rules);
    g_hash_table_unref(privacy->users);
    g_ptr_array_unref(privacy->secrets);
    g_free(privacy);
}

void privacy_apply(const Privacy *privacy, char **text)
{
    for (guint i = 0; *text && i < privacy->rules->len; i++) {
        const PrivacyRule *rule = &g_array_index(privacy->rules, PrivacyRule, i);
        g_autofree char *before = *text;
        *text = g_regex_replace_literal(rule->pattern, before, -1, 0, rule->replacement, 0, NULL);
    }
}

bool privacy_admits_setting(const char *setting)
{
    return setting_steers_opencl(setting) &&
           !setting[strspn(setting, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _.,:+=-")];
}

void privacy_add_settings(Privacy *privacy, char *const *settings)
{
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (equals && strlen(equals + 1) >= SHORTEST_SECRET && !privacy_admits_setting(*settings))
            g_ptr_array_add(privacy->secrets, g_strdup(equals + 1));
    }
}

/* Values may overlap, so all are found before any is replaced. */
void privacy_apply_to_message(const Privacy *privacy, char **text)
{
    if (!*text)
        return;
    g_autofree char *before = *text;
    const size_t length = strlen(before);
    g_autofree bool *hidden = g_new0(bool, length + 1);
    for (guint i = 0; i < privacy->secrets->len; i++) {
        const char *secret = privacy->secrets->pdata[i];
        for (const char *at = before; (at = strstr(at, secret)); at++)
            memset(hidden + (at - before), true, strlen(secret));
    }
    GString *after = g_string_new(NULL);
    for (size_t i = 0; i < length; i++)
        if (!hidden[i])
            g_string_append_c(after, before[i]);
        else if (!hidden[i + 1])
            g_string_append(after, "WITHHELD");
    *text = g_string_free(after, FALSE);
    privacy_apply(privacy, text);
}

bool privacy_admits_path(const char *path)
{
    return *path != '/' ||
           g_regex_match_simple(
               "^/(usr/lib(32|64)?|usr/include|lib(32|64)?|etc/OpenCL)/(?!.*\\.\\./)", path,
               G_REGEX_RAW, 0);
}
