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
            return commands[i]->main(argv);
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
