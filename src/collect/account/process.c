/* Reads the files of protocol/record.h. */
#include "collect/account/account.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 30 };

static void site_log_free(gpointer data)
{
    SiteLog *site = data;
    g_array_unref(site->levels);
    g_free(site->stack);
    g_free(site);
}

void process_free(Process *process)
{
    if (!process)
        return;
    for (size_t series = 0; series < SERIES; series++)
        g_array_unref(process->rows[series]);
    g_array_unref(process->checkpoints);
    g_hash_table_unref(process->sites);
    g_ptr_array_unref(process->phases);
    g_clear_pointer(&process->timeline, g_array_unref);
    symbols_free(process->symbols);
    g_strfreev(process->arguments);
    g_free(process->record);
    g_free(process);
}

GPtrArray *process_list(const char *dir)
{
    g_autoptr(GPtrArray) names = list_dir(dir);
    GPtrArray *stems = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_has_suffix(name, RECORD_SUFFIX))
            g_ptr_array_add(
                stems,
                g_strdup_printf("%s/%.*s", dir, (int)(strlen(name) - strlen(RECORD_SUFFIX)), name));
    }
    return stems;
}

static int open_record(const char *stem)
{
    g_autofree char *path = g_strconcat(stem, RECORD_SUFFIX, NULL);
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool process_has_ended(const char *stem)
{
    const int fd = open_record(stem);
    if (fd < 0)
        return true;
    const bool unlocked = flock(fd, LOCK_SH | LOCK_NB) == 0;
    close(fd);
    return unlocked;
}

/* NULL where there is no such file. */
static void *read_part(const char *stem, const char *suffix, size_t *size)
{
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    *size = 0;
    return read_file(path, LARGEST_FILE, size, NULL);
}

void process_remove_files(const char *stem)
{
    static const char *const suffixes[] = {RECORD_SUFFIX, LOG_SUFFIX, MAPS_SUFFIX};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(stem, suffixes[i], NULL);
        g_unlink(path);
    }
}

#define END_TEXT(array) ((array)[sizeof(array) - 1] = '\0')

/* The record lay in the memory of a program that may write anywhere. */
static void mend_record(Record *record, size_t size)
{
    END_TEXT(record->identity.library);
    END_TEXT(record->identity.loader);
    END_TEXT(record->identity.family);
    END_TEXT(record->identity.device);
    END_TEXT(record->identity.driver_version);
    END_TEXT(record->heap_problem);
    END_TEXT(record->device_problem);
    END_TEXT(record->command);
    END_TEXT(record->program);
    END_TEXT(record->rank);
    END_TEXT(record->iteration_name);
    END_TEXT(record->uncounted_extension);
    record->ending.place = record->ending.place < CALL_IDS ? record->ending.place : IN_DRIVER;
    END_TEXT(record->ending.stack.script);
    record->ending.stack.trace.depth = MIN(record->ending.stack.trace.depth, TRACE_DEPTH);
    record->site_count = MIN(record->site_count, OBJECT_SITES);
    const size_t room = (size - sizeof *record) / sizeof(Reference);
    record->reference_count = (uint32_t)MIN(record->reference_count, MAX(room, 1) - 1);
    for (ObjectSite *site = record->sites; site < record->sites + record->site_count; site++)
        if (site->call < (CallId)FIRST_CALL || site->call >= CALL_IDS ||
            site->type == OBJECT_NONE || (unsigned)site->type >= OBJECT_TYPES ||
            site->misuse > MISUSE_USED_AFTER_RELEASE)
            *site = (ObjectSite){0};
}

bool process_read_head(const char *stem, Record *head)
{
    const int fd = open_record(stem);
    if (fd < 0)
        return false;
    const bool whole = read(fd, head, offsetof(Record, sites)) == offsetof(Record, sites);
    close(fd);
    mend_record(head, sizeof *head);
    return whole;
}

static char **split_arguments(const Record *record)
{
    const char *end = record->command + sizeof record->command - 1;
    while (end > record->command && end[-1] == '\0')
        end--;
    GPtrArray *arguments = g_ptr_array_new();
    for (const char *word = record->command; word <= end; word += strlen(word) + 1)
        g_ptr_array_add(arguments, g_strdup(word));
    g_ptr_array_add(arguments, NULL);
    return (char **)g_ptr_array_free(arguments, FALSE);
}

const SiteLog *process_site(const Process *process, guint32 number)
{
    return g_hash_table_lookup(process->sites, GUINT_TO_POINTER(number));
}

const SiteLog *object_log(const Process *process, guint32 index)
{
    return process_site(process, FIRST_OBJECT_SITE + index);
}

static SiteLog *site_numbered(Process *process, guint32 number)
{
    SiteLog *site = g_hash_table_lookup(process->sites, GUINT_TO_POINTER(number));
    if (!site) {
        site = g_new0(SiteLog, 1);
        site->number = number;
        site->levels = g_array_new(FALSE, FALSE, sizeof(LoggedLevel));
        g_hash_table_insert(process->sites, GUINT_TO_POINTER(number), site);
    }
    return site;
}

static void add_row(Process *process, const char *data)
{
    WatchRow row;
    memcpy(&row, data, sizeof row);
    GArray *series = row.series < SERIES ? process->rows[row.series] : NULL;
    if (series && (series->len == 0 || last_row(series)->iteration < row.iteration))
        g_array_append_val(series, row);
}

static void add_stack(Process *process, const char *data, size_t size)
{
    SiteStack *stack = g_new0(SiteStack, 1);
    memcpy(stack, data, MIN(size, offsetof(SiteStack, script) + SCRIPT_TEXT - 1));
    stack->trace.depth = MIN(stack->trace.depth, TRACE_DEPTH);
    SiteLog *site = site_numbered(process, stack->site);
    g_free(site->stack);
    site->stack = stack;
}

static void add_levels(Process *process, const char *data, size_t size)
{
    for (SiteLevel level; size >= sizeof level; data += sizeof level, size -= sizeof level) {
        memcpy(&level, data, sizeof level);
        SiteLog *site = site_numbered(process, level.site);
        site->place = level.place < CALL_IDS ? level.place : IN_DRIVER;
        site->caller = level.caller;
        memcpy(site->maker, level.maker, sizeof site->maker - 1);
        const LoggedLevel logged = {process->checkpoints->len, level.calls, level.held};
        g_array_append_val(site->levels, logged);
    }
}

static void add_losses(Process *process, const char *data, size_t size)
{
    for (SiteLoss loss; size >= sizeof loss; data += sizeof loss, size -= sizeof loss) {
        memcpy(&loss, data, sizeof loss);
        site_numbered(process, loss.site)->loss = loss;
    }
}

static bool add_entry(Process *process, LogKind kind, const char *data, size_t size)
{
    if (kind == LOG_ROW && size == sizeof(WatchRow))
        add_row(process, data);
    else if (kind == LOG_CHECKPOINT && size == sizeof(Checkpoint))
        g_array_append_vals(process->checkpoints, data, 1);
    else if (kind == LOG_STACK)
        add_stack(process, data, size);
    else if (kind == LOG_LEVELS)
        add_levels(process, data, size);
    else if (kind == LOG_LOSSES)
        add_losses(process, data, size);
    else if (kind == LOG_PHASE)
        g_ptr_array_add(process->phases, g_utf8_make_valid(data, (gssize)size));
    else
        return false;
    return true;
}

/* Reading ends at the first entry that is cut off or damaged. */
static void read_log(Process *process, const char *stem)
{
    size_t size;
    g_autofree char *log = read_part(stem, LOG_SUFFIX, &size);
    for (size_t at = 0; size - at >= sizeof(LogHeader);) {
        LogHeader header;
        memcpy(&header, log + at, sizeof header);
        at += sizeof header;
        if (header.size > size - at || !add_entry(process, header.kind, log + at, header.size))
            return;
        at += header.size;
    }
}

/* The record comes last, so that of a running process it counts no less than the log. */
Process *process_read(const char *stem)
{
    g_autoptr(Process) process = g_new0(Process, 1);
    for (size_t series = 0; series < SERIES; series++)
        process->rows[series] = g_array_new(FALSE, FALSE, sizeof(WatchRow));
    process->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    process->sites = g_hash_table_new_full(NULL, NULL, NULL, site_log_free);
    process->phases = g_ptr_array_new_with_free_func(g_free);
    process->running = !process_has_ended(stem);
    read_log(process, stem);
    size_t size;
    g_autofree char *maps = read_part(stem, MAPS_SUFFIX, &size);
    process->symbols = symbols_new(maps);
    process->record = read_part(stem, RECORD_SUFFIX, &size);
    if (size < sizeof *process->record)
        return NULL;
    mend_record(process->record, size);
    process->arguments = split_arguments(process->record);
    return g_steal_pointer(&process);
}

double process_seconds(const Process *process, int64_t time_ns)
{
    return round((double)(time_ns - process->record->began_ns) / 1000) / G_USEC_PER_SEC;
}
