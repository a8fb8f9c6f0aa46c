#include "store/memory_log/reader.h"

/* ANY finds one of the words in a heading's name. ONLY also allows no words but these. */
#define ANY(words) "(^|_)(" words ")(_|$)"
#define ONLY(words, others) "^(?=.*" ANY(words) ")(_?(" words "|" others ")(?=_|$))+$"

#define FILLERS "no|nr|num|number|count|counter|id|index|idx|of"
#define TIME_UNITS "s|secs?|[a-z]*seconds|[mun]s(ec)?|\u00b5s|millis|minutes?|hours?|days?"
#define KERNELS "[a-z]*rss[a-z]*|vsz|vm[a-z]+|[pu]ss|res|virt|shr"
#define MEMORY                                                                                     \
    KERNELS "|sz|[a-z]*(heap|(?<!ti)mem)[a-z]*|v?ram|resident|swap|used|usage|alloc(ated)?|live"

#define FLOWS                                                                                      \
    "sent|recv|received|[rt]x|[rw]char|read|writ(e|es|ten)|wrote|processed|(block|net)?i_?o|net|"  \
    "h2d|d2h|memcpy|copies|transferred|(up|down)load(ed|ing)?|copied|disk|freed|frees|m?allocs|"   \
    "allocations"
#define KEPT "rss|heap|mem|memory|v?ram|used|alloc(ated)?|live|not|pending|queued"

/* The first that matches decides. */
static const struct {
    ColumnRole role;
    const char *pattern;
} rules[] = {
    {COLUMN_PID, ONLY("pid", "process")},
    {COLUMN_NAME, ONLY("name|comm|command|cmd|args|process|container|pod|service|host|"
                       "hostname|gpu|card|rank|worker|node|uuid",
                       "id|index|idx|device|bus|pci")},
    {COLUMN_ITERATION, ONLY("iterations?|iters?|itr", FILLERS)},
    {COLUMN_COUNTER,
     ONLY("(step|round|cycle|loop|frame|row|call)s?|sample|pass|tick|run|batch|epoch|"
          "line|index|idx|it?|no?|nr|seq|counter|requests?|launches|builds",
          FILLERS)},
    {COLUMN_NO_SIZE, "^us$"}, /* the CPU's share in user code, and no clock in microseconds */
    {COLUMN_TIME, ONLY("(e|up|date|wall|unix|run)?times?|(time)?stamp|date|ts?|elapsed|clock|wall|"
                       "unix|utc|when|now|" TIME_UNITS,
                       "mins?|h|hrs?|epoch|since|start|in|local")},
    {COLUMN_MEMORY, "^anon$|" ANY("(not_|never_|un)(freed|released)|leaked|working_?set")},
    /* Durations and rates; then running totals, by a last word that no other denies. */
    {COLUMN_IGNORED, "_(" TIME_UNITS ")$"},
    {COLUMN_NO_SIZE,
     "time$|" ANY("duration|latency|took|util[a-z]*|switches|[a-z]*faults?|(min|maj)flt?")},
    {COLUMN_IGNORED, "total_?(bytes_?)?alloc|alloc.*total"},
    {COLUMN_IGNORED, "^(?!.*" ANY(KEPT) ").*(^|_)(" FLOWS ")(_(bytes|[kmg]?i?b|total|count))*$"},
    {COLUMN_DOUBTFUL, ANY(FLOWS "|delta|diff|cum|cumul[a-z]*") "|_by$|bytes_total$"},
    {COLUMN_DOUBTFUL, "^(?!.*" ANY(KEPT) ").*(^|_)(data|input|output)(_(size|bytes|[kmg]i?b))*$"},
    {COLUMN_NO_SIZE, ANY("clocks?|[mg]hz|temperature") "|_temp$"},
    {COLUMN_MEMORY, ANY("(before|after)_free")},
    {COLUMN_AVAILABLE_MEMORY, ANY("(kb)?(mem)?avail(able|mem[a-z]*)?")},
    {COLUMN_FREE_MEMORY, ANY("(kb)?(mem|swap)?free(mem[a-z]*)?") "|(mem|ram).*_(remaining|left)"},
    {COLUMN_CACHE,
     "^((kb|swap)?cached?|buff(ers|_cache)?|(in)?active(_file)?|[ks]reclaimable|dirty)$"},
    {COLUMN_RESOURCE, "^cl_|" ANY("fds?|[a-z]*descriptors|handles|threads|nlwp|mappings|sockets|"
                                  "open_?files|files_open|objects|blocks|pages")},
    {COLUMN_NO_SIZE, "^cpu_?(usage|used)|^(num|[ycf])?_?gc[st]?(_count)?$"},
    {COLUMN_SIZE,
     "^(shmem|vmalloc)|^(?=.*" ANY("max|limit|capacity|reserved|total") ").*" ANY(MEMORY)},
    {COLUMN_MEMORY, ANY(MEMORY)},
    {COLUMN_NO_SIZE, "^unnamed_0|" ANY("ppid|uid|cpu|temp|power|fps|accuracy|version|year|month")},
};

/* A name with words of both memory and something else, as in "memory_utilization", may be either.
 */
static ColumnRole role_of_name(const char *name)
{
    static GRegex *compiled[G_N_ELEMENTS(rules)], *kept;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (text_matches(&compiled[i], rules[i].pattern, name))
            return rules[i].role == COLUMN_NO_SIZE && text_matches(&kept, ANY(KEPT), name)
                       ? COLUMN_DOUBTFUL
                       : rules[i].role;
    return COLUMN_UNKNOWN;
}

static void set_name(Heading *heading, const char *text, bool splits_at_capitals)
{
    g_autofree char *start = g_strndup(text, LONGEST_HEADING);
    g_autofree char *line = text_one_line(start);
    size_t length = 0;
    for (const char *at = line; *at && length + 5 < LONGEST_HEADING; at = g_utf8_next_char(at)) {
        const gunichar c = g_unichar_tolower(g_utf8_get_char(at));
        if (splits_at_capitals && at > line && g_ascii_islower(at[-1]) && g_ascii_isupper(*at))
            heading->name[length++] = '_';
        if (g_unichar_isalnum(c) || g_unichar_ismark(c))
            length += (size_t)g_unichar_to_utf8(c, heading->name + length);
        else if (length > 0 && heading->name[length - 1] != '_')
            heading->name[length++] = '_';
    }
    heading->stem_length = length - (length > 0 && heading->name[length - 1] == '_');
    heading->name[heading->stem_length] = '\0';
}

/* A unit is the last word, as in "RSS (kB)", or "bytes" anywhere, as in "bytes_in_use". A lone
 * letter that ends a plain name, as in "heap_b", may only tell two columns apart. */
static void set_unit(Heading *heading, const char *text)
{
    static GRegex *bytes, *multiple;
    const char *gap = strrchr(heading->name, '_'), *last = gap ? gap + 1 : heading->name;
    const CellUnit *unit = cell_unit(last);
    const Quantity wanted = heading->role == COLUMN_TIME ? QUANTITY_TIME : QUANTITY_SIZE;
    if (strchr(text, '%')) {
        heading->unit = cell_unit("%");
    } else if ((!unit || unit->factor == 1) && /* "K bytes", "bytes x1000" */
               text_matches(&multiple, ANY("[kmg]i?|kilo|mega|giga|thousands?|millions?") "|10[02]",
                            heading->name)) {
        heading->unit = NULL;
    } else if (unit && unit->quantity == wanted &&
               (last[1] || wanted == QUANTITY_TIME || strpbrk(text, "(["))) {
        heading->unit = unit;
        heading->stem_length = gap ? (size_t)(gap - heading->name) : heading->stem_length;
    } else if (text_matches(&bytes, ANY("bytes"), heading->name)) {
        heading->unit = cell_unit("bytes");
    }
}

Heading heading_read(const char *title)
{
    const char *labels = g_str_has_suffix(title, "}") ? strchr(title + 1, '{') : NULL;
    g_autofree char *text = labels ? g_strndup(title, (size_t)(labels - title)) : g_strdup(title);
    static GRegex *kernels;
    Heading heading = {0};
    set_name(&heading, text, false);
    heading.role = role_of_name(heading.name);
    if (heading.role == COLUMN_UNKNOWN) { /* "requestCount" is known as "request_count" */
        Heading apart = {0};
        set_name(&apart, text, true);
        heading.role = role_of_name(apart.name);
    }
    set_unit(&heading, text);
    heading.is_kernels = text_matches(&kernels, ANY(KERNELS), heading.name);

    const MetricInfo *info = metric_info(heading.name);
    if (info)
        heading.role = !info->fitted                   ? COLUMN_IGNORED
                       : info->unit != UNIT_BYTES      ? COLUMN_RESOURCE
                       : heading.role == COLUMN_MEMORY ? COLUMN_MEMORY
                                                       : COLUMN_SIZE;
    else if (heading.role == COLUMN_UNKNOWN && heading.unit &&
             heading.unit->quantity == QUANTITY_SIZE)
        heading.role = COLUMN_SIZE;
    if (labels) { /* They tell columns apart, and say nothing of their role or unit. */
        g_autofree char *whole =
            g_strdup_printf("%.*s%s", (int)heading.stem_length, heading.name, labels);
        set_name(&heading, whole, false);
    }
    return heading;
}
