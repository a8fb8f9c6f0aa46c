/* What the commands share. Each command is one file that ends in a Command. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/error.h"
#include "present/document/document.h"

typedef struct {
    const char *name;
    const char *arguments; /* "[SCENARIO...]" */
    const char *summary;   /* one line, for `clleak --help` */
    const char *details;   /* for its own --help; optional */
    const char *example;
    Status (*main)(char **argv); /* argv[0] is the command's name */
} Command;

/* Parses the command's options, given as a NULL-ended list of tables, and returns the other
 * arguments. Prints --help and exits where that is asked for. Everything after "--" is an
 * argument. Use G_OPTION_ARG_FILENAME for text: it leaves the bytes alone in any locale. */
char **cli_parse(const Command *command, char **argv, const GOptionEntry *const *tables,
                 GError **error);

/* The --json option, for a command's table. */
GOptionEntry cli_json_option(gboolean *json);

/* Prints `json` on stdout and frees it, or where that is NULL prints the document. */
void cli_print(const Document *document, char *json);

extern const Command command_run, command_explore, command_reduce, command_list, command_analyze,
    command_report, command_compare, command_nightly, command_accept, command_history,
    command_ticket, command_watch, command_explain;

#endif
