/* Scores the fit and its rivals on synthetic curves, and prints Markdown tables. */
#include "score.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    Score by_length[LENGTHS];
    Score all;
} Totals;

static void print_heading(const char *title)
{
    printf("\n| %-26s | samples |  curves |  leak %% | inconclusive %% | within 5%% | in bounds |",
           title);
    for (size_t rival = 0; rival < RIVALS; rival++)
        printf(" %13s |", rivals[rival].name);
    printf("\n| --- | ---: | ---: |");
    for (size_t count = 0; count < COUNTS; count++)
        printf(" ---: |");
    printf("\n");
}

/* A length of 0 stands for all. */
static void print_row(const char *name, size_t length, const Score *score)
{
    static const int widths[COUNT_RIVAL] = {7, 14, 9, 9};
    g_autofree char *samples = length ? g_strdup_printf("%zu", length) : g_strdup("all");
    printf("| %-26s | %7s | %7zu |", name, samples, score->of[COUNT_LEAK].tries);
    for (Count count = 0; count < COUNTS; count++) {
        const int width = count < COUNT_RIVAL ? widths[count] : 13;
        const double percent = score_percent(score, count);
        if (isnan(percent))
            printf(" %*s |", width, "");
        else
            printf(" %*.*f |", width, count == COUNT_LEAK ? 3 : 1, percent);
    }
    printf("\n");
}

static void report_family(const Family *family, Trial trial, Totals *totals)
{
    Score all = {0};
    for (size_t i = 0; i < LENGTHS; i++) {
        const Score score = score_family(family, lengths[i], trial);
        print_row(family->name, lengths[i], &score);
        score_add(&all, &score);
        score_add(&totals->by_length[i], &score);
    }
    print_row(family->name, 0, &all);
    score_add(&totals->all, &all);
}

static void print_totals(const char *name, const Totals *totals)
{
    if (totals->all.of[COUNT_LEAK].tries == 0)
        return;
    for (size_t i = 0; i < LENGTHS; i++)
        print_row(name, lengths[i], &totals->by_length[i]);
    print_row(name, 0, &totals->all);
}

static void report(const Family *set, const char *pattern, Trial trial)
{
    Totals harmless = {0}, leaks = {0};
    print_heading("family");
    for (const Family *family = set; family->name; family++) {
        const bool leaking = family->truth != TRUTH_HARMLESS;
        if (g_pattern_match_simple(pattern, family->name) && !(leaking && trial.adaptive))
            report_family(family, trial, leaking ? &leaks : &harmless);
    }
    print_heading("total");
    print_totals("HARMLESS", &harmless);
    print_totals("LEAKS", &leaks);
}

static void print_curve(const Family *set, const char *pattern, size_t length, guint32 seed,
                        guint32 index)
{
    for (const Family *family = set; family->name; family++) {
        if (!g_pattern_match_simple(pattern, family->name))
            continue;
        g_auto(Synthetic) curve = synthetic_draw(family, length, length, seed, index);
        printf("iteration,heap\n");
        for (size_t i = 0; i < length; i++)
            printf("%zu,%.0f\n", i, curve.y[i]);
        return;
    }
}

int main(int argc, char **argv)
{
    int seed = 1, curves = 200, index = -1, length = 1000;
    gboolean adaptive = FALSE, verbose = FALSE, as_log = FALSE, lives = FALSE;
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which curves to draw (1)", "N"},
        {"curves", 0, 0, G_OPTION_ARG_INT, &curves, "For each family and length (200)", "N"},
        {"adaptive", 0, 0, G_OPTION_ARG_NONE, &adaptive,
         "Let the stopping rule end each harmless curve", NULL},
        {"as-log", 0, 0, G_OPTION_ARG_NONE, &as_log, "Judge each curve as a log is judged", NULL},
        {"lives", 0, 0, G_OPTION_ARG_NONE, &lives,
         "Draw collectors and whole lives instead, as logs", NULL},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &verbose,
         "Give family, length and index of each wrong answer", NULL},
        {"print", 0, 0, G_OPTION_ARG_INT, &index, "Print one curve as CSV instead", "INDEX"},
        {"length", 0, 0, G_OPTION_ARG_INT, &length, "Of the printed curve (1000)", "N"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[FAMILY-GLOB]");
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error) || curves < 1 ||
        length < (int)lengths[0]) {
        g_printerr("%s\n", error ? error->message : "--curves starts at 1, and --length at 60");
        return 2;
    }
    const char *pattern = argc > 1 ? argv[1] : "*";
    const Family *set = lives ? log_families : families;
    if (index >= 0)
        print_curve(set, pattern, (size_t)length, (guint32)seed, (guint32)index);
    else
        report(set, pattern,
               (Trial){(guint32)seed, (guint32)curves, adaptive, verbose, as_log || lives});
    return 0;
}
