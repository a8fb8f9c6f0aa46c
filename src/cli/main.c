#include "cli/cli.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Command *const commands[] = {
    &command_run,     &command_explore, &command_list,    &command_analyze, &command_report,
    &command_compare, &command_nightly, &command_accept,  &command_history, &command_reduce,
    &command_ticket,  &command_watch,   &command_explain,
};

gboolean wants_json;

static void usage(FILE *out)
{
    fputs("Usage: clleak COMMAND [OPTION...]\n\n"
          "Tells an OpenCL memory leak from a one-time allocation, and whose leak it is.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`clleak COMMAND --help` lists a command's options, `clleak --version` the version.\n\n"
          "Example:\n  clleak run\n",
          out);
}

/* GLib takes "-j 2", but not "-j2". */
static char **split_short_numbers(char **argv)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (bool options = true; *argv; argv++) {
        options = options && !g_str_equal(*argv, "--");
        const bool joined = options && g_regex_match_simple("^-[jn]\\d+$", *argv, G_REGEX_RAW, 0);
        if (joined)
            g_strv_builder_add(words, (*argv)[1] == 'j' ? "-j" : "-n");
        g_strv_builder_add(words, joined ? *argv + 2 : *argv);
    }
    return g_strv_builder_end(words);
}

/* Prints --help and exits where that is asked for. */
static bool parse(const Command *command, Invocation *invocation, GError **error)
{
    g_autofree char *program = g_strconcat("clleak ", command->name, NULL);
    g_autofree char *summary =
        g_strjoin("\n\n", command->summary, command->details, NULL); /* details may be NULL */
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, example);
    for (const GOptionEntry *const *table = command->options; *table; table++)
        g_option_context_add_main_entries(context, *table, NULL);
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, ARG_TEXTS, &invocation->arguments, NULL, command->arguments},
        {0},
    };
    g_option_context_add_main_entries(context, remaining, NULL);

    g_auto(GStrv) words = split_short_numbers(invocation->argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail(error, STATUS_BAD_INPUT, "%s; see `%s --help`", cause->message, program);
    if (!invocation->arguments)
        invocation->arguments = g_new0(char *, 1);
    return options_take(command, invocation, error);
}

static Status invoke(const Command *command, char **argv)
{
    Invocation invocation = {.argv = argv};
    g_autoptr(GError) error = NULL;
    if (!parse(command, &invocation, &error) || !command->main(&invocation, &error)) {
        exports_write_error(error);
        invocation.status = report_error(error);
    }
    g_strfreev(invocation.arguments);
    options_clear(&invocation.options);
    return command->exit_status ? command->exit_status(invocation.status) : invocation.status;
}

static Status dispatch(char **argv)
{
    if (!argv[0]) {
        usage(stderr);
        return STATUS_BAD_INPUT;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[0])) {
        usage(stdout);
        return STATUS_DONE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("clleak " CLLEAK_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[0], commands[i]->name) == 0)
            return invoke(commands[i], argv);
    notice("unknown command \"%s\"; see `clleak --help`", argv[0]);
    return STATUS_BAD_INPUT;
}

/* Unlike an ignored signal, a caught one is not passed on to the programs that clleak starts. */
static void carry_on(G_GNUC_UNUSED int signal)
{
}

/* A write to a closed pipe or past `ulimit -f` should fail, not end a measurement half-way. A
 * closed standard stream must not be the number of the next file opened. */
static void steady_the_process(void)
{
    const struct sigaction action = {.sa_handler = carry_on, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
    signal(SIGCHLD, SIG_DFL);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

/* A reader that has seen enough, as `head` has, is no failure. */
static bool output_was_lost(void)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    const bool failed = fflush(stdout) != 0 || ferror(stdout);
    return failed && poll(&out, 1, 0) == 0;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers always have a decimal point. */
    setlocale(LC_CTYPE, "");
    steady_the_process();
    const Status status = dispatch(argv + 1);
    if (output_was_lost()) {
        notice("cannot write to standard output");
        return STATUS_UNABLE;
    }
    return status;
}
