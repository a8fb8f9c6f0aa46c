#include "collect/watch/process.h"

#include "base/files.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum { LARGEST_FILE = 1 << 30 };

void process_free(Process *process)
{
    if (!process)
        return;
    for (size_t call = 0; call < CALL_IDS; call++)
        g_array_unref(process->rows[call]);
    account_free(process->account);
    g_strfreev(process->arguments);
    g_free(process->record);
    g_free(process);
}

static bool has_ended(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;
    const bool unlocked = flock(fd, LOCK_SH | LOCK_NB) == 0;
    close(fd);
    return unlocked;
}

/* NULL where there is no such file. */
static void *take_file(const char *stem, const char *suffix, size_t *size)
{
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    *size = 0;
    char *data = read_file(path, LARGEST_FILE, size, NULL);
    g_unlink(path);
    return data;
}

static CallId sound_place(CallId place)
{
    return place < CALL_IDS ? place : IN_DRIVER;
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
    record->ending.place = sound_place(record->ending.place);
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

static void take_rows(Process *process, const char *stem)
{
    for (size_t call = 0; call < CALL_IDS; call++)
        process->rows[call] = g_array_new(FALSE, FALSE, sizeof(WatchRow));
    size_t size;
    g_autofree WatchRow *rows = take_file(stem, ROWS_SUFFIX, &size);
    for (size_t i = 0; i < size / sizeof *rows; i++) {
        GArray *series = process->rows[sound_place(rows[i].call)];
        if (series->len == 0 || g_array_index(series, WatchRow, series->len - 1).sample.iteration <
                                    rows[i].sample.iteration)
            g_array_append_val(series, rows[i]);
    }
}

static Account *take_account(const Record *record, const char *stem)
{
    size_t size;
    g_autofree char *maps = take_file(stem, MAPS_SUFFIX, &size);
    Account *account = account_new();
    account->symbols = symbols_new(maps ? maps : "");
    account->counts = record->counts;
    for (size_t i = 0; i < SITES; i++) {
        account_add_site(account, account->references, record->references[i]);
        account_add_site(account, account->blocks, record->blocks[i]);
    }
    return account;
}

static Process *take(const char *stem)
{
    size_t size;
    g_autofree Record *record = take_file(stem, RECORD_SUFFIX, &size);
    if (size != sizeof *record)
        return NULL;
    mend_record(record);
    Process *process = g_new0(Process, 1);
    process->arguments = split_arguments(record);
    process->record = g_steal_pointer(&record);
    take_rows(process, stem);
    process->account = take_account(process->record, stem);
    return process;
}

Process *process_take_ended(const char *dir)
{
    g_autoptr(GPtrArray) names = list_dir(dir);
    Process *process = NULL;
    for (guint i = 0; i < names->len && !process; i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (!g_str_has_suffix(path, RECORD_SUFFIX) || !has_ended(path))
            continue;
        path[strlen(path) - strlen(RECORD_SUFFIX)] = '\0';
        process = take(path);
    }
    return process;
}

bool process_any_left(const char *dir)
{
    g_autoptr(GPtrArray) names = list_dir(dir);
    for (guint i = 0; i < names->len; i++)
        if (g_str_has_suffix(names->pdata[i], RECORD_SUFFIX))
            return true;
    return false;
}
