/* Reads jemalloc's heap profiles. */
#include "collect/stacks/held.h"

#include <string.h>

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    g_hash_table_unref(profile->stacks);
    g_free(profile->maps);
    g_free(profile);
}

Held profile_held(const Profile *profile, const char *addresses)
{
    const Held *held = g_hash_table_lookup(profile->stacks, addresses);
    return held ? *held : (Held){0, 0};
}

typedef struct {
    guint64 start, end;
} Range;

/* The executable mappings of "START-END r-xp ..." lines, which come in order. */
static GArray *code_ranges(const char *maps)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    g_auto(GStrv) lines = g_strsplit_set(maps, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest;
        Range range = {.start = g_ascii_strtoull(*line, &rest, 16)};
        range.end = *rest == '-' ? g_ascii_strtoull(rest + 1, &rest, 16) : 0;
        if (strlen(rest) > 3 && rest[3] == 'x')
            g_array_append_val(ranges, range);
    }
    return ranges;
}

static int range_against(gconstpointer item, gconstpointer wanted)
{
    const Range *range = item;
    const guint64 address = ((const Range *)wanted)->start;
    return (range->start >= address) - (range->end < address);
}

/* Code that has been unloaded was at another address each time, and cannot be named. With those
 * addresses as 0, its stacks are one. */
static char *stack_key(const char *addresses, GArray *code)
{
    GString *key = g_string_new(NULL);
    for (char *end;; addresses = end) {
        const Range at = {.start = g_ascii_strtoull(addresses, &end, 16)};
        if (end == addresses)
            return g_string_free(key, FALSE);
        const bool loaded = g_array_binary_search(code, &at, range_against, NULL);
        g_string_append_printf(key, " %" G_GINT64_MODIFIER "x", loaded ? at.start : 0);
    }
}

/* "  t*: BLOCKS: BYTES [...]" is the total of all threads. */
static void add_stack(Profile *profile, const char *addresses, const char *counts, GArray *code)
{
    static const char total[] = "  t*: ";
    if (!g_str_has_prefix(counts, total))
        return;
    char *key = stack_key(addresses, code);
    Held held = profile_held(profile, key);
    char *rest;
    held.blocks += (double)g_ascii_strtoull(counts + strlen(total), &rest, 10);
    held.bytes += *rest == ':' ? (double)g_ascii_strtoull(rest + 1, NULL, 10) : 0;
    g_hash_table_insert(profile->stacks, key, g_memdup2(&held, sizeof held));
}

Profile *profile_parse(const char *text, guint64 iteration, GError **error)
{
    static const char libraries[] = "\nMAPPED_LIBRARIES:\n";
    const char *maps = strstr(text, libraries);
    if (!g_str_has_prefix(text, "heap_v2/") || !maps) {
        fail(error, STATUS_UNABLE, "jemalloc's heap profile is cut off or of an unknown form");
        return NULL;
    }
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){iteration, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_strdup(maps + strlen(libraries))};
    g_autoptr(GArray) code = code_ranges(profile->maps);
    g_autofree char *records = g_strndup(text, (gsize)(maps - text));
    g_auto(GStrv) lines = g_strsplit_set(records, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++)
        if (g_str_has_prefix(*line, "@ "))
            add_stack(profile, *line + 2, line[1], code);
    return profile;
}

const char *profile_maps(const Profile *profile)
{
    return profile->maps;
}
