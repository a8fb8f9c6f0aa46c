#include "present/compare/compare.h"
#include "analysis/compare/compare.h"
#include "cli/cli.h"
#include "store/store.h"

static char *output;

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, ARG_TEXT, &output,
     "The page: FILE.html or a directory; default results/compare.html", "PATH"},
    {JSON_OPTION},
    {0},
};

static bool show(Invocation *invocation, Comparison *comparison, Run *new, const char *title,
                 GError **error)
{
    comparison_limit_footprint(comparison, invocation->footprint_limit);
    find_causes(new);
    known_apply_to_comparison(comparison, new);
    const bool has_doubt = comparison_doubt_failures(comparison);
    invocation->status = conclude_comparison(comparison);
    if (invocation->status == STATUS_DONE && has_doubt)
        invocation->status = STATUS_UNABLE;
    g_autoptr(Document) document = document_new(title);
    compare_add_upgrade(document, comparison);
    compare_fill_document(document, comparison);
    g_auto(ComparisonSentences) sentences = words_comparison(comparison);
    cli_print(document, wants_json ? store_comparison_json(comparison, &sentences) : NULL);

    if (!exports_write_comparison(comparison, document, error))
        return false;
    compare_add_charts(document, comparison, store_load_samples);
    return page_write(document, output, "results", "compare.html", error);
}

static bool compare_main(Invocation *invocation, GError **error)
{
    char **runs = invocation->arguments;
    if (!runs[0] || g_strv_length(runs) > 2)
        return fail(error, STATUS_BAD_INPUT,
                    "compare takes OLD NEW, or one RUN with several drivers");
    const char *old_driver, *new_driver;
    g_autoptr(Run) old = store_load_selection(runs[0], &old_driver, error);
    g_autoptr(Run) new = old &&runs[1] ? store_load_selection(runs[1], &new_driver, error) : NULL;
    if (!old || (runs[1] && !new))
        return false;
    if (!new && (old_driver || old->drivers->len < 2))
        return fail(error, STATUS_BAD_INPUT,
                    "%s holds fewer than two drivers; name a second run to compare it with",
                    runs[0]);
    g_autofree char *title = new ? g_strdup_printf("From %s to %s", runs[0], runs[1])
                                 : g_strdup_printf("The drivers of %s", runs[0]);
    g_autoptr(Comparison) comparison =
        new ? compare_selections((RunSelection){old, old_driver}, (RunSelection){new, new_driver})
            : compare_drivers(old);
    return show(invocation, comparison, new ? new : old, title, error);
}

const Command command_compare = {
    .name = "compare",
    .arguments = "OLD NEW | RUN",
    .summary = "Tell what regressed and what was fixed between two runs or drivers",
    .details = "Each side is RUN or RUN:DRIVER. One RUN compares its drivers in the order given.\n"
               "Exits with 1 on a regression, and else with 3 on a new crash that may be chance.",
    .example = "clleak compare results/reference/pocl-5.0 results/reference/pocl-6.0",
    .options = {own_options, footprint_options, known_options, export_options},
    .main = compare_main,
};
