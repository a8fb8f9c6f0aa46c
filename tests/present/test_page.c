/* report.html, as a browser shows it. */
#include "support/browser.h"
#include "support/program.h"
#include "support/sampled.h"

enum { PHONE = 380, DESKTOP = 1280 };

static json_t *evaluate(Run *run, int width, const char *expression)
{
    if (!need_program("gnuplot"))
        return NULL;
    made_store(run);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 0);
    return browser_evaluate("run/report.html", width, expression);
}

static Run *two_drivers(void)
{
    Run *run = made_simple_run("1", 1, 0);
    made_unsupported(made_result(run, "image", 0));
    Result *build = made_result(run, "build", 16);
    build->phases = (Phases){400240, 89312, 1203456};
    build->blame = BLAME_DRIVER;
    build->culprit = g_strdup("libLLVM.so");
    build->stacks_share = 0.98;
    made_stack(build->stacks, "llvm::keep(int)", "libLLVM.so");
    made_driver(run, "acme-2", "Acme", "2", "Rocket")->library =
        (Library){g_strdup("/lib/libacme.so"), g_strdup("b1d")};
    made_result(run, "buffer", 0);
    made_failure(made_result(run, "image", 0), VERDICT_CRASH, PHASE_SETUP);
    return run;
}

TEST(the_matrix_is_worst_first_and_leads_to_each_result)
{
    g_autoptr(Run) run = two_drivers();
    json_auto_t *seen = evaluate(
        run, DESKTOP,
        "{rows: [...page.querySelectorAll('main > .scroll tbody tr')].map(row =>"
        "   [...row.cells].map(cell => cell.textContent).join('|')),"
        " causes: [...page.querySelector('main > .scroll').querySelectorAll('a')].map(link =>"
        "   page.querySelector(link.hash + ' + .card').innerText),"
        " targets: [...page.querySelectorAll('.scroll ~ .scroll a')].map(link =>"
        "   page.querySelector(link.hash + ' + .card').innerText),"
        " plots: [...page.images].filter(image => image.naturalWidth > 0).length,"
        " dead: [...page.links].filter(link => !link.hash || "
        "!page.querySelector(link.hash)).length,"
        " fetched: page.querySelectorAll('link, script, [src]:not([src^=data])').length,"
        " text: page.body.innerText}");
    if (!seen)
        return;
    CHECK_CONTAINS(text_at(seen, "rows/0"), "|driver||crash in image");
    CHECK_CONTAINS(text_at(seen, "rows/2"), "|leak in llvm::keep in libLLVM.so");
    CHECK_STR(text_at(seen, "rows/4"), "image|unsupported|crash blame: driver");
    CHECK(g_regex_match_simple("^build\\|leak \\+16 B blame: .*driver.*\\|not run$",
                               text_at(seen, "rows/5"), 0, 0));
    CHECK_STR(text_at(seen, "rows/6"), "buffer|flat|flat");
    CHECK_CONTAINS(text_at(seen, "causes/0"), "Crashed in setup: a planted fault.");
    CHECK_CONTAINS(text_at(seen, "causes/1"), "Leaks 16 B of live heap");
    CHECK_CONTAINS(text_at(seen, "targets/1"), "Crashed in setup: a planted fault.");
    const char *const evidence[] = {"Leaks 16 B of live heap", "\t391 KiB\t87.2 KiB\t", "98% of",
                                    "(culprit: libLLVM.so)", "llvm::keep (libLLVM.so+0x1a2b)"};
    for (size_t i = 0; i < G_N_ELEMENTS(evidence); i++)
        CHECK_CONTAINS(text_at(seen, "targets/2"), evidence[i]);
    CHECK_CONTAINS(text_at(seen, "text"), "/lib/libacme.so\nbuild id b1d");
    CHECK_INT(number_at(seen, "plots"), 3);
    CHECK_INT(number_at(seen, "dead"), 0);
    CHECK_INT(number_at(seen, "fetched"), 0);
}

TEST(hostile_names_stay_text_and_the_page_fits_a_phone)
{
    g_autoptr(Run) run = made_hostile_run();
    json_auto_t *seen =
        evaluate(run, PHONE,
                 "{scripts: page.scripts.length, heading: page.querySelector('h3').textContent,"
                 " plot: page.images[0].naturalWidth,"
                 " overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth}");
    if (!seen)
        return;
    CHECK_INT(number_at(seen, "scripts"), 0);
    CHECK_CONTAINS(text_at(seen, "heading"), "'\"`touch hit`<script>a_b^c@x</script>../\n%s");
    CHECK(number_at(seen, "plot") > 0);
    CHECK_INT(number_at(seen, "overflow"), 0);
}
