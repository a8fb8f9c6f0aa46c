#include "store/store.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *take_word(const char **text)
{
    const size_t length = strcspn(*text, BLANKS);
    char *word = g_strndup(*text, length);
    *text += length + strspn(*text + length, BLANKS);
    return word;
}

static bool starts_with_key(const char *text)
{
    return g_regex_match_simple("^\\w+[ \\t]*=", text, G_REGEX_RAW, 0);
}

/* A limit that slipped into the note would not hold, so its cause would pass for ever. */
static bool holds_key(const char *note)
{
    return g_regex_match_simple("(^|\\s)(driver|until|also)=", note, G_REGEX_RAW, 0);
}

static bool read_key(KnownCause *cause, const char *word, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const char *key = parts[0], *value = parts[1] && *parts[1] ? parts[1] : NULL;
    if (value && g_str_equal(key, "driver") && !cause->driver)
        cause->driver = g_strdup(value);
    else if (value && g_str_equal(key, "also") && !cause->also)
        cause->also = g_strsplit(value, ",", -1);
    else if (value && g_str_equal(key, "until") && !cause->until && is_day(value))
        cause->until = g_strdup(value);
    else
        return fail(
            error, STATUS_BAD_INPUT,
            "\"%s\" is not one of driver=NAME, until=YYYY-MM-DD and also=METRIC, each given once",
            word);
    return true;
}

static KnownCause *read_line(const char *text, GError **error)
{
    g_autoptr(KnownCause) cause = g_new0(KnownCause, 1);
    cause->id = take_word(&text);
    if (cause->id[strspn(cause->id, G_CSET_DIGITS "abcdef")]) {
        fail(error, STATUS_BAD_INPUT, "\"%s\" is not the id of a cause", cause->id);
        return NULL;
    }
    while (starts_with_key(text)) {
        g_autofree char *word = take_word(&text);
        if (!read_key(cause, word, error))
            return NULL;
    }
    if (*text != '#' && holds_key(text)) {
        fail(error, STATUS_BAD_INPUT, "driver=, until= and also= have to come before the note");
        return NULL;
    }
    cause->note = g_utf8_make_valid(text + strspn(text, "#" BLANKS), -1);
    return g_steal_pointer(&cause);
}

GPtrArray *store_load_known(const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *text = read_file(path, LARGEST_FILE, &size, error);
    if (!text || (strlen(text) != size &&
                  !fail(error, STATUS_BAD_INPUT, "%s holds a NUL byte; save it as UTF-8", path)))
        return NULL;
    g_autofree char *today = text_now("%F");
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func((GDestroyNotify)known_cause_free);
    g_auto(GStrv) lines = g_regex_split_simple(
        "\r\n|\r|\n",
        text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), G_REGEX_RAW,
        0);
    for (guint i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#')
            continue;
        KnownCause *cause = read_line(line, error);
        if (!cause) {
            g_prefix_error(error, "%s: line %u: ", path, i + 1);
            return NULL;
        }
        cause->line = i + 1;
        cause->has_expired = cause->until && strcmp(cause->until, today) < 0;
        g_ptr_array_add(known, cause);
    }
    return g_steal_pointer(&known);
}

/* A value is one word, and in a glob "?" matches a blank. */
static void add_key(GString *text, const char *key, const char *value)
{
    g_autofree char *word = value && *value ? text_one_line(value) : NULL;
    if (word)
        g_string_append_printf(text, " %s=%s", key, g_strdelimit(word, BLANKS, '?'));
}

bool store_add_known(const char *path, const GPtrArray *causes, GError **error)
{
    g_autofree char *real = realpath(path, NULL); /* a link stays one */
    g_autofree char *old = real ? read_file(real, LARGEST_FILE, NULL, error) : g_strdup("");
    if (!old)
        return false;
    g_autoptr(GString) text = g_string_new(old);
    if (*old && !g_str_has_suffix(old, "\n"))
        g_string_append_c(text, '\n');
    for (guint i = 0; i < causes->len; i++) {
        const KnownCause *cause = causes->pdata[i];
        g_autofree char *also = cause->also ? g_strjoinv(",", cause->also) : NULL;
        g_autofree char *note = g_strstrip(text_one_line(cause->note));
        g_string_append_printf(text, "%s ", cause->id);
        add_key(text, "driver", cause->driver);
        add_key(text, "until", cause->until);
        add_key(text, "also", also);
        g_string_append_printf(text, " %s%s\n",
                               starts_with_key(note) || holds_key(note) ? "# " : "", note);
    }
    return write_file(real ? real : path, text->str, -1, error);
}
