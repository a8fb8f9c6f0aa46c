#include "collect/logs/memcheck.h"

#include "base/files.h"
#include "collect/logs/memcheck_line.h"

#include <string.h>

enum {
    LOG_LIMIT = 512 << 20,
    MOST_FRAMES = 2000, /* valgrind records 500 callers at most; inlining adds lines */
    MOST_PASTED = 50,   /* records: more than this, without banner or summary, come from -q */
};

const char *const leak_kind_names[LEAK_KINDS] = {"definitely lost", "indirectly lost",
                                                 "possibly lost", "still reachable"};

/* Processes write into one log at once, so each has its own state. */
typedef struct {
    guint64 pid; /* first, as the hash key; 0 for lines without a prefix */
    LogRun *run;
    GArray *stack; /* the one that frames are being added to, or NULL */
} Process;

typedef struct {
    Log *log;
    GHashTable *processes;
    guint64 line;
} Reader;

static void record_free(gpointer data)
{
    LossRecord *record = data;
    g_array_unref(record->frames);
    g_free(record);
}

static void access_free(gpointer data)
{
    BadAccess *access = data;
    g_array_unref(access->frames);
    g_free(access);
}

static void log_run_free(gpointer data)
{
    LogRun *run = data;
    g_ptr_array_unref(run->records);
    g_ptr_array_unref(run->accesses);
    g_free(run);
}

void log_free(Log *log)
{
    g_ptr_array_unref(log->runs);
    g_string_chunk_free(log->strings);
    g_free(log);
}

static const char *keep(const Reader *reader, const char *text)
{
    return text ? g_string_chunk_insert_const(reader->log->strings, text) : NULL;
}

static Process *process_of(const Reader *reader, guint64 pid)
{
    Process *process = g_hash_table_lookup(reader->processes, &pid);
    if (!process) {
        process = g_new0(Process, 1);
        process->pid = pid;
        g_hash_table_add(reader->processes, process);
    }
    return process;
}

/* The process's run; a new one where the last is `over`, since containers repeat process ids. */
static LogRun *run_of(const Reader *reader, Process *process, bool over)
{
    if (!process->run || over) {
        process->run = g_new0(LogRun, 1);
        process->run->records = g_ptr_array_new_with_free_func(record_free);
        process->run->accesses = g_ptr_array_new_with_free_func(access_free);
        g_ptr_array_add(reader->log->runs, process->run);
    }
    return process->run;
}

static bool summed_up(const Process *process)
{
    return process->run && process->run->has_summary;
}

static GArray *open_stack(Process *process)
{
    process->stack = g_array_new(FALSE, FALSE, sizeof(LogFrame));
    return process->stack;
}

static void add_frame(const Reader *reader, Process *process, LogFrame frame, bool first)
{
    if (process->stack && (first ? process->stack->len > 0 : process->stack->len >= MOST_FRAMES))
        process->stack = NULL;
    if (!process->stack)
        return;
    frame.function = keep(reader, frame.function);
    frame.module = keep(reader, frame.module);
    frame.source = keep(reader, frame.source);
    g_array_append_val(process->stack, frame);
}

static void add_record(const Reader *reader, Process *process, LossRecord record)
{
    record.line = reader->line;
    record.frames = open_stack(process);
    g_ptr_array_add(run_of(reader, process, summed_up(process))->records,
                    g_memdup2(&record, sizeof record));
}

static void add_access(const Reader *reader, Process *process, const char *what)
{
    const BadAccess access = {.line = reader->line, .what = what, .frames = open_stack(process)};
    g_ptr_array_add(run_of(reader, process, summed_up(process))->accesses,
                    g_memdup2(&access, sizeof access));
}

static void add_total(const Reader *reader, Process *process, LeakKind kind, guint64 blocks)
{
    LogRun *run = run_of(reader, process, kind == KIND_DEFINITE && summed_up(process));
    run->has_summary = run->has_summary || kind == KIND_DEFINITE;
    run->summary_blocks[kind] = blocks;
}

static void read_remark(const Reader *reader, Process *process, const char *line)
{
    static const char command[] = "Command: ";
    if (strstr(line, "Memcheck, a memory error detector"))
        run_of(reader, process, true)->has_banner = true;
    else if (strstr(line, "no leaks are possible"))
        run_of(reader, process, summed_up(process))->has_summary = true;
    else if (strstr(line, "HEAP SUMMARY:") || strstr(line, "LEAK SUMMARY:"))
        run_of(reader, process, summed_up(process));
    else if (g_str_has_prefix(line, command) && process->run && process->pid)
        process->run->command = keep(reader, line + strlen(command));
}

/* `last` says that the log ends inside this line, where half a name could pass for another. */
static void read_message(const Reader *reader, guint64 pid, char *text, bool last)
{
    Process *process = process_of(reader, pid);
    char *line = line_tidy(text);
    LogFrame frame;
    bool first;
    if (line_frame(line, &frame, &first)) {
        if (!last || frame.module || frame.source)
            add_frame(reader, process, frame, first);
        return;
    }
    if (pid) /* without a prefix, it may be the program's own output */
        process->stack = NULL;

    LossRecord record;
    LeakKind kind;
    guint64 blocks;
    const char *access = line_access(line);
    if (access)
        add_access(reader, process, access);
    else if (line_record(line, &record))
        add_record(reader, process, record);
    else if (line_total(line, &kind, &blocks))
        add_total(reader, process, kind, blocks);
    else
        read_remark(reader, process, line);
}

/* A line holds several messages where Markdown has joined them. */
static void read_line(const Reader *reader, char *text, bool last)
{
    guint64 pid = 0, next_pid;
    char *rest;
    for (char *prefix; (prefix = line_find_prefix(text, &next_pid, &rest));) {
        *prefix = '\0';
        read_message(reader, pid, text, false);
        pid = next_pid;
        text = rest;
    }
    read_message(reader, pid, text, last);
}

static void read_lines(Reader *reader, const char *text, size_t size)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < size; i++) {
        const bool ends =
            text[i] == '\n' || (text[i] == '\r' && i + 1 < size && text[i + 1] != '\n');
        if (ends) {
            read_line(reader, line->str, false);
            g_string_truncate(line, 0);
            reader->line++;
        } else if (text[i] != '\0') {
            g_string_append_c(line, text[i]);
        }
    }
    read_line(reader, line->str, true);
}

Log *log_parse(const char *text, size_t size, GError **error)
{
    if (size > 0 && g_strstr_len(text, (gssize)MIN(size, 4096), "<valgrindoutput>")) {
        fail(error, STATUS_BAD_INPUT, "this is valgrind's XML; run valgrind without --xml=yes");
        return NULL;
    }
    g_autoptr(Log) log = g_new0(Log, 1);
    log->runs = g_ptr_array_new_with_free_func(log_run_free);
    log->strings = g_string_chunk_new(4096);
    g_autoptr(GHashTable) processes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Reader reader = {.log = log, .processes = processes, .line = 1};
    read_lines(&reader, text, size);
    if (log->runs->len > 0)
        return g_steal_pointer(&log);
    fail(error, STATUS_BAD_INPUT,
         "not a valgrind memcheck log: it has no loss record, leak summary or invalid access. "
         "Make one with `valgrind " VALGRIND_FLAGS " --log-file=LOG PROGRAM`");
    return NULL;
}

Log *log_read(const char *path, GError **error)
{
    size_t size;
    g_autofree char *text = read_file(path, LOG_LIMIT, &size, error);
    if (!text)
        return NULL;
    Log *log = log_parse(text, size, error);
    if (!log)
        g_prefix_error(error, "%s: ", path);
    return log;
}

bool log_run_lists(const LogRun *run, LeakKind kind)
{
    for (guint i = 0; i < run->records->len; i++)
        if (((const LossRecord *)run->records->pdata[i])->kind == kind)
            return true;
    return false;
}

bool log_run_is_whole(const LogRun *run)
{
    if (!run->has_summary)
        return !run->has_banner && run->records->len > MOST_PASTED;
    guint64 shown = 0;
    for (guint i = 0; i < run->records->len; i++) {
        const LossRecord *record = run->records->pdata[i];
        shown += record->kind == KIND_DEFINITE ? record->blocks : 0;
    }
    return shown >= run->summary_blocks[KIND_DEFINITE];
}
