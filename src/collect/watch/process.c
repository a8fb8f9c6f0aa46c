#include "collect/watch/process.h"

#include "base/files.h"
#include "collect/watch/outside.h"
#include "collect/watch/process_log.h"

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

Process *process_new(void)
{
    Process *process = g_new0(Process, 1);
    for (size_t series = 0; series < SERIES; series++)
        process->rows[series] = g_array_new(FALSE, FALSE, sizeof(WatchRow));
    process->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    process->object_sites = g_hash_table_new_full(NULL, NULL, NULL, site_log_free);
    process->heap_sites = g_hash_table_new_full(NULL, NULL, NULL, site_log_free);
    process->phases = g_ptr_array_new_with_free_func(g_free);
    process->timeline = g_array_new(FALSE, FALSE, sizeof(OutsideRow));
    return process;
}

void process_free(Process *process)
{
    if (!process)
        return;
    for (size_t series = 0; series < SERIES; series++)
        g_array_unref(process->rows[series]);
    g_array_unref(process->checkpoints);
    g_hash_table_unref(process->object_sites);
    g_hash_table_unref(process->heap_sites);
    g_ptr_array_unref(process->phases);
    g_array_unref(process->timeline);
    symbols_free(process->symbols);
    g_strfreev(process->arguments);
    g_free(process->record);
    g_free(process->stem);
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

bool process_read_head(const char *stem, Record *head)
{
    const int fd = open_record(stem);
    if (fd < 0)
        return false;
    const bool whole = read(fd, head, offsetof(Record, sites)) == offsetof(Record, sites);
    close(fd);
    return whole;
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
static void mend_record(Record *record)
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
    END_TEXT(record->iteration_name);
    record->ending.place = record->ending.place < CALL_IDS ? record->ending.place : IN_DRIVER;
    record->site_count = MIN(record->site_count, OBJECT_SITES);
    record->phase_stock_count = MIN(record->phase_stock_count, PHASE_STOCKS);
    for (ObjectSite *site = record->sites; site < record->sites + record->site_count; site++)
        if (site->call < (CallId)FIRST_CALL || site->call >= CALL_IDS ||
            (unsigned)site->type >= OBJECT_TYPES)
            *site = (ObjectSite){0};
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

/* The record comes last, so that of a running process it counts no less than the log. */
Process *process_read(const char *stem)
{
    g_autoptr(Process) process = process_new();
    process->stem = g_strdup(stem);
    process->running = !process_has_ended(stem);
    size_t size;
    g_autofree char *log = read_part(stem, LOG_SUFFIX, &size);
    process_log_parse(process, log, size);
    g_autofree char *maps = read_part(stem, MAPS_SUFFIX, &size);
    process->symbols = symbols_new(maps ? maps : "");
    process->record = read_part(stem, RECORD_SUFFIX, &size);
    if (size != sizeof *process->record)
        return NULL;
    mend_record(process->record);
    process->arguments = split_arguments(process->record);
    return g_steal_pointer(&process);
}

double process_seconds(const Process *process, int64_t time_ns)
{
    return round((double)(time_ns - process->record->began_ns) / 1000) / G_USEC_PER_SEC;
}

int64_t process_last_seen_ns(const Process *process)
{
    const GArray *timeline = process->timeline, *checkpoints = process->checkpoints;
    int64_t last = process->record->began_ns;
    if (timeline->len > 0)
        last = MAX(last, g_array_index(timeline, OutsideRow, timeline->len - 1).time_ns);
    if (checkpoints->len > 0)
        last = MAX(last, g_array_index(checkpoints, Checkpoint, checkpoints->len - 1).time_ns);
    return last;
}

LoggedLevel site_level_at(const SiteLog *site, guint checkpoint)
{
    guint low = 0, high = site ? site->levels->len : 0;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (g_array_index(site->levels, LoggedLevel, middle).checkpoint <= checkpoint)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? g_array_index(site->levels, LoggedLevel, low - 1) : (LoggedLevel){0};
}
