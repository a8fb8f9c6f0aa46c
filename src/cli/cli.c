#include "cli/cli.h"

#include <stdio.h>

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

char **cli_parse(const Command *command, char **argv, const GOptionEntry *const *tables,
                 GError **error)
{
    g_autofree char *program = g_strconcat("clleak ", command->name, NULL);
    g_autofree char *summary =
        g_strjoin("\n\n", command->summary, command->details, NULL); /* details may be NULL */
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, example);
    for (; *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    char **rest = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, command->arguments},
        {0},
    };
    g_option_context_add_main_entries(context, remaining, NULL);

    g_auto(GStrv) words = split_short_numbers(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        fail(error, STATUS_BAD_INPUT, "%s; see `%s --help`", cause->message, program);
        return NULL;
    }
    return rest ? rest : g_new0(char *, 1);
}

GOptionEntry cli_json_option(gboolean *json)
{
    return (GOptionEntry){
        "json", 0, 0, G_OPTION_ARG_NONE, json, "Print one JSON document and nothing else", NULL};
}

void cli_print(const Document *document, char *json)
{
    if (json)
        fputs(json, stdout);
    else
        document_print(document, stdout);
    fflush(stdout);
    g_free(json);
}
