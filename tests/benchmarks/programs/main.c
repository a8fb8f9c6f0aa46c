/* Scores `clleak watch` on drawn programs, and prints a Markdown table. */
#include "score.h"

#include <stdio.h>

static void print_heading(void)
{
    printf("| %-17s |", "family");
    for (Count count = 0; count < COUNTS; count++)
        printf(" %s |", count_names[count]);
    printf("\n| --- |");
    for (Count count = 0; count < COUNTS; count++)
        printf(" ---: |");
    printf("\n");
}

static void print_row(const char *name, const Score *score)
{
    printf("| %-17s |", name);
    for (Count count = 0; count < COUNTS; count++)
        printf(" %*u |", (int)strlen(count_names[count]), score->of[count]);
    printf("\n");
}

int main(int argc, char **argv)
{
    int seed = 1, programs = 300;
    gboolean verbose = FALSE;
    g_autofree char *family = NULL, *driver = NULL, *clleak = NULL;
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which programs to draw (1)", "N"},
        {"programs", 0, 0, G_OPTION_ARG_INT, &programs, "How many in all (300)", "N"},
        {"family", 0, 0, G_OPTION_ARG_STRING, &family, "Only these families", "GLOB"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME, &driver, "A real driver, without planted leaks",
         "DRIVER"},
        {"clleak", 0, 0, G_OPTION_ARG_FILENAME, &clleak, "The clleak to score (this build's)",
         "PATH"},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &verbose,
         "Name each wrong answer, with the command that repeats it", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error) || argc > 1 || programs < 1) {
        g_printerr("%s\n", error ? error->message : "--programs starts at 1; only options follow");
        return 2;
    }
    const Trial trial = {.clleak = clleak ? clleak : BUILT_CLLEAK,
                         .driver = driver,
                         .pattern = family ? family : "*",
                         .seed = (guint32)seed,
                         .programs = (guint32)programs,
                         .verbose = verbose};
    g_autofree Score *by_family = NULL;
    const Score total = score_programs(trial, &by_family);
    if (total.of[COUNT_PROGRAMS] == 0) {
        g_printerr("no program of the families '%s' could be run\n", trial.pattern);
        return 2;
    }
    print_heading();
    for (size_t i = 0; families[i].name; i++)
        if (by_family[i].of[COUNT_PROGRAMS] > 0)
            print_row(families[i].name, &by_family[i]);
    print_row("TOTAL", &total);
    return 0;
}
