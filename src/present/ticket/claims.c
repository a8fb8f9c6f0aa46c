/* What a ticket claims: its title, any warning, and how often it was reproduced. */
#include "present/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "model/sequence/sequence.h"
#include "present/words.h"

/* A layer or the loader, which are neither the application nor the driver. */
static bool is_third_partys(const Result *result)
{
    return result->blame == BLAME_UNKNOWN && result->culprit;
}

/* Only a replay of its calls shows that an application's leak happens without the application. */
static bool is_unconfirmed(const Result *result)
{
    return result->watched && result->verdict == VERDICT_LEAK && result->blame == BLAME_DRIVER;
}

const Stack *claims_top_stack(const Result *result)
{
    const GPtrArray *stacks = verdict_is_failure(result->verdict) && result->failure
                                  ? result->failure->backtraces
                                  : result->stacks;
    const Stack *top = stacks->len > 0 ? stacks->pdata[0] : NULL;
    return top && top->frames->len > 0 ? top : NULL;
}

/* The OpenCL call where the evidence names one, and else the scenario. */
static char *place_of(const Result *result)
{
    const Stack *top = result->verdict >= VERDICT_LEAK && result->verdict != VERDICT_ERROR
                           ? claims_top_stack(result)
                           : NULL;
    g_autofree char *scenario = words_scenario(result);
    if (!top || !top->call || result->blame == BLAME_APPLICATION)
        return g_strdup_printf("\"%s\"", scenario);
    /* What one call allocates may be lost by another. */
    return g_strjoin(" with ", top->call, more_telling_call(result->calls, top->call), NULL);
}

static char *leak_title(const Result *result, const char *driver, const char *place,
                        const char *subject)
{
    const Metric *metric = result_headline(result);
    g_autofree char *rate =
        metric && metric->fit.verdict == GROWTH_LEAK && !(metric->leaked > 0)
            ? words_rate(metric->fit.rate, metric->unit, metric->name, result->per)
            : g_strdup("memory");
    if (is_unconfirmed(result))
        return g_strdup_printf("Unconfirmed: leak of %s in %s", rate, subject);
    if (result->blame == BLAME_DRIVER)
        return g_strdup_printf("%s leaks %s in %s", words_or(driver, "The driver"), rate, place);
    if (result->blame == BLAME_APPLICATION)
        return g_strdup_printf("Fix the caller first: %s leaks %s", place, rate);
    if (is_third_partys(result))
        return g_strdup_printf("The OpenCL %s %s leaks %s in %s", words_blame(result),
                               result->culprit, rate, place);
    return g_strdup_printf("Leak of %s in %s", rate, subject);
}

static char *failure_title(const Result *result, const char *subject)
{
    const Failure *failure = result->failure;
    if (result->verdict == VERDICT_TIMEOUT)
        return g_strconcat("Hang in ", subject, NULL);
    if (result->verdict == VERDICT_CRASH)
        return failure && failure->signal
                   ? g_strdup_printf("Crash (%s) in %s", failure->signal, subject)
                   : g_strconcat("Crash in ", subject, NULL);
    return failure && failure->call && failure->error
               ? g_strdup_printf("%s returns %s in %s", failure->call, failure->error, subject)
               : g_strconcat("Error in ", subject, NULL);
}

char *claims_title(const Result *result)
{
    g_autofree char *driver = words_driver(result);
    g_autofree char *place = place_of(result);
    g_autofree char *subject =
        g_strdup_printf("%s%s%s", place, driver ? " on " : "", words_or(driver, ""));
    if (result->verdict <= VERDICT_ONE_TIME &&
        FIND_BY(result->not_measured, NotMeasured, metric, metric_table[METRIC_HEAP].name))
        return g_strconcat("No verdict on memory, which was not measured: ", subject, NULL);
    switch (result->verdict) {
    case VERDICT_LEAK:
        return leak_title(result, driver, place, subject);
    case VERDICT_FLAT:
        return g_strconcat("No leak: nothing grows in ", subject, NULL);
    case VERDICT_ONE_TIME:
        return g_strconcat("No leak: the memory of ", subject, " is a one-time allocation", NULL);
    case VERDICT_INCONCLUSIVE:
        return g_strconcat("Inconclusive, not ready to file: ", subject, NULL);
    default:
        return failure_title(result, subject);
    }
}

const char *claims_warning(const Result *result)
{
    if (result->has_own_kernels)
        return "The kernel code below is the application's own: empty kernels do not show the "
               "fault.";
    if (result->verdict == VERDICT_INCONCLUSIVE)
        return "These samples show neither a leak nor its absence. Measure for longer before "
               "filing.";
    if (is_unconfirmed(result))
        return "This leak was seen only inside an application, so it is unconfirmed that the "
               "driver has it. Reproduce it with `clleak reduce`, and file that run's ticket.";
    if (result->blame == BLAME_APPLICATION)
        return "The application's own code leaks. Fix that before going to a vendor.";
    if (result->blame == BLAME_BOTH)
        return "The application leaks too. Fix that and measure again before filing.";
    if (result->verdict == VERDICT_LEAK && is_third_partys(result))
        return "This is for the makers of that library, not of the driver.";
    /* Where a user's code both leaks and fails, the blame is for the leak alone. */
    if (verdict_is_failure(result->verdict) && !result_is_known_legal(result) && !result->listing)
        return "The evidence does not show that this is the driver's fault: invalid calls fail "
               "inside a driver too. `clleak reduce` checks them.";
    if (result->blame == BLAME_UNKNOWN)
        return "The evidence does not show that this is the driver's fault.";
    return result->premise;
}

static bool disagrees(const Ticket *ticket)
{
    const Verdict verdict = ticket->result->verdict;
    if (verdict <= VERDICT_ONE_TIME)
        return verification_count(ticket->verification, REPRO_BAD) > 0;
    return verdict == VERDICT_LEAK &&
           verification_count(ticket->verification, REPRO_GOOD) == VERIFY_RUNS;
}

char *claims_reproduction(const Ticket *ticket)
{
    const Verification *verification = ticket->verification;
    if (!verification)
        return g_strdup("Measured once; the reproducer was not built or run.");
    if (!verification->built)
        return g_strdup("Not verified: the reproducer did not build.");
    const guint undecided = VERIFY_RUNS - verification_count(verification, REPRO_BAD) -
                            verification_count(verification, REPRO_GOOD);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %d runs of the reproducer showed %s.",
                    verification_count(verification, REPRO_BAD), VERIFY_RUNS,
                    ticket->repro.settings.metric ? "a leak" : "this failure");
    if (undecided > 0)
        g_string_append_printf(text, " %u could not tell.", undecided);
    if (disagrees(ticket))
        g_string_append(text,
                        " That disagrees with the measurement, so do not rely on either yet.");
    if (verification->other_build)
        g_string_append(text, " They ran on another build of the driver than the one measured.");
    return g_string_free(text, FALSE);
}
