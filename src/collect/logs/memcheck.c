#include "collect/logs/logs.h"

#include <string.h>

/* Processes write into one log at once, so each has its own state. */
typedef struct {
    guint64 pid; /* first, as the hash key; 0 for lines without a prefix */
    LogRun *run;
    GArray *stack; /* the one that frames are being added to, or NULL */
} LoggedProcess;

typedef struct {
    LeakLog *log;
    GHashTable *processes;
    guint64 line;
} MemcheckReader;

static LoggedProcess *process_of(const MemcheckReader *reader, guint64 pid)
{
    LoggedProcess *process = g_hash_table_lookup(reader->processes, &pid);
    if (!process) {
        process = g_new0(LoggedProcess, 1);
        process->pid = pid;
        g_hash_table_add(reader->processes, process);
    }
    return process;
}

/* The process's run; a new one where the last is `over`, since containers repeat process ids. */
static LogRun *run_of(const MemcheckReader *reader, LoggedProcess *process, bool over)
{
    if (!process->run || over)
        process->run = leak_log_add_run(reader->log);
    return process->run;
}

static bool summed_up(const LoggedProcess *process)
{
    return process->run && process->run->has_summary;
}

static LogStack *open_stack(const MemcheckReader *reader, LoggedProcess *process)
{
    LogStack *stack = log_run_add_stack(run_of(reader, process, summed_up(process)), reader->line);
    process->stack = stack->frames;
    return stack;
}

static void add_record(const MemcheckReader *reader, LoggedProcess *process, LossRecord record)
{
    LogRun *run = run_of(reader, process, summed_up(process));
    process->stack = log_run_add_record(run, record, reader->line)->frames;
}

static void add_frame(const MemcheckReader *reader, LoggedProcess *process, LogFrame frame,
                      bool first)
{
    if (process->stack && first && process->stack->len > 0)
        process->stack = NULL;
    if (process->stack)
        leak_log_add_frame(reader->log, process->stack, frame);
}

static void add_total(const MemcheckReader *reader, LoggedProcess *process, LeakKind kind,
                      guint64 blocks)
{
    LogRun *run = run_of(reader, process, kind == KIND_DEFINITE && summed_up(process));
    run->has_summary = run->has_summary || kind == KIND_DEFINITE;
    run->summary_blocks[kind] = blocks;
}

static void read_remark(const MemcheckReader *reader, LoggedProcess *process, const char *line)
{
    static const char command[] = "Command: ";
    if (strstr(line, "Memcheck, a memory error detector"))
        run_of(reader, process, true)->has_banner = true;
    else if (strstr(line, "no leaks are possible"))
        run_of(reader, process, summed_up(process))->has_summary = true;
    else if (strstr(line, "HEAP SUMMARY:") || strstr(line, "LEAK SUMMARY:"))
        run_of(reader, process, summed_up(process));
    else if (g_str_has_prefix(line, command) && process->run && process->pid)
        process->run->command = leak_log_keep(reader->log, line + strlen(command));
    else
        line_note_failed_call(line, reader->log);
}

/* `last` says that the log ends inside this line, where half a name could pass for another. */
static void read_message(const MemcheckReader *reader, guint64 pid, char *text, bool last)
{
    LoggedProcess *process = process_of(reader, pid);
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

    LossRecord record = {0};
    LeakKind kind;
    guint64 blocks;
    const char *access = line_access(line);
    const LogStack *freed = strstr(line, " inside a block of size ") && strstr(line, " free'd")
                                ? log_run_add_freed(process->run, reader->line)
                                : NULL;
    if (access)
        open_stack(reader, process)->bad_access = access;
    else if (freed)
        process->stack = freed->frames;
    else if (line_record(line, &record))
        add_record(reader, process, record);
    else if (line_total(line, &kind, &blocks))
        add_total(reader, process, kind, blocks);
    else
        read_remark(reader, process, line);
}

/* A line holds several messages where Markdown has joined them. */
static void read_line(const MemcheckReader *reader, char *text, bool last)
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

static void read_lines(MemcheckReader *reader, const char *text, size_t size)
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

LeakLog *memcheck_parse(const char *text, size_t size, GError **error)
{
    if (size > 0 && g_strstr_len(text, (gssize)MIN(size, 4096), "<valgrindoutput>")) {
        fail(error, STATUS_BAD_INPUT, "this is valgrind's XML; run valgrind without --xml=yes");
        return NULL;
    }
    g_autoptr(LeakLog) log = leak_log_new(TOOL_VALGRIND);
    g_autoptr(GHashTable) processes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    MemcheckReader reader = {.log = log, .processes = processes, .line = 1};
    read_lines(&reader, text, size);
    if (log->runs->len > 0)
        return g_steal_pointer(&log);
    fail(error, STATUS_BAD_INPUT,
         "not a valgrind memcheck log or a sanitizer's report: it has no loss record, leak summary "
         "or invalid access. "
         "Make one with `valgrind " VALGRIND_FLAGS " --log-file=LOG PROGRAM`");
    return NULL;
}
