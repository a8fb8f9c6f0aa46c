#include "collect/watch/process_log.h"

#include <string.h>

static SiteLog *site_numbered(GHashTable *sites, guint32 number)
{
    SiteLog *site = g_hash_table_lookup(sites, GUINT_TO_POINTER(number));
    if (!site) {
        site = g_new0(SiteLog, 1);
        site->levels = g_array_new(FALSE, FALSE, sizeof(LoggedLevel));
        g_hash_table_insert(sites, GUINT_TO_POINTER(number), site);
    }
    return site;
}

static void add_row(Process *process, const char *data)
{
    WatchRow row;
    memcpy(&row, data, sizeof row);
    GArray *series = row.series < SERIES ? process->rows[row.series] : NULL;
    if (series &&
        (series->len == 0 ||
         g_array_index(series, WatchRow, series->len - 1).sample.iteration < row.sample.iteration))
        g_array_append_val(series, row);
}

static void add_stack(GHashTable *sites, const char *data, size_t size)
{
    SiteStack *stack = g_new0(SiteStack, 1);
    memcpy(stack, data, MIN(size, offsetof(SiteStack, script) + SCRIPT_TEXT - 1));
    stack->trace.depth = MIN(stack->trace.depth, TRACE_DEPTH);
    SiteLog *site = site_numbered(sites, stack->site);
    g_free(site->stack);
    site->stack = stack;
}

static void add_levels(const Process *process, GHashTable *sites, const char *data, size_t size)
{
    for (size_t at = 0; process->checkpoints->len > 0 && at + sizeof(SiteLevel) <= size;
         at += sizeof(SiteLevel)) {
        SiteLevel level;
        memcpy(&level, data + at, sizeof level);
        SiteLog *site = site_numbered(sites, level.site);
        site->place = level.place < CALL_IDS ? level.place : IN_DRIVER;
        site->caller = level.caller;
        const LoggedLevel logged = {process->checkpoints->len - 1, level.calls, level.held};
        g_array_append_val(site->levels, logged);
    }
}

static bool add_entry(Process *process, LogKind kind, const char *data, size_t size)
{
    if (kind == LOG_ROW && size == sizeof(WatchRow))
        add_row(process, data);
    else if (kind == LOG_CHECKPOINT && size == sizeof(Checkpoint))
        g_array_append_vals(process->checkpoints, data, 1);
    else if (kind == LOG_OBJECT_STACK || kind == LOG_HEAP_STACK)
        add_stack(kind == LOG_HEAP_STACK ? process->heap_sites : process->object_sites, data, size);
    else if (kind == LOG_OBJECT_LEVELS || kind == LOG_HEAP_LEVELS)
        add_levels(process, kind == LOG_HEAP_LEVELS ? process->heap_sites : process->object_sites,
                   data, size);
    else if (kind == LOG_PHASE)
        g_ptr_array_add(process->phases, g_utf8_make_valid(data, (gssize)size));
    else
        return false;
    return true;
}

void process_log_parse(Process *process, const char *log, size_t size)
{
    for (size_t at = 0; size - at >= sizeof(LogHeader);) {
        LogHeader header;
        memcpy(&header, log + at, sizeof header);
        at += sizeof header;
        if (header.size > size - at || !add_entry(process, header.kind, log + at, header.size))
            return;
        at += header.size;
    }
}
