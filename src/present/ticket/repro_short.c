#include "present/ticket/ticket.h"

#include "model/source.h"
#include "present/words.h"

#include <string.h>

/* It takes the platform's first device, has no teardown, and knows a crash by its signal. */
bool repro_short_fits(const Ticket *ticket)
{
    const Result *result = ticket->result;
    const Device *device = run_device(ticket->run, result);
    const MetricInfo *metric = ticket->repro.settings.metric;
    if (!result->listing || (device && device->index > 0))
        return false;
    if (metric)
        return metric == &metric_table[METRIC_HEAP];
    return result->failure->phase < PHASE_TEARDOWN &&
           (result->failure->signal || result->verdict == VERDICT_TIMEOUT);
}

static void add_includes(GString *code, const char *listing, bool leaks)
{
    g_string_append(code, "#define CL_TARGET_OPENCL_VERSION 300\n"
                          "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n");
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        g_autofree char *use = g_strconcat(call_names[call], "(", NULL);
        if (strstr(listing, use))
            source_allow_deprecated(code, call);
    }
    g_string_append(code, "#include <CL/cl.h>\n");
    g_string_append(code, leaks ? "#include <malloc.h>\n" : "");
    g_string_append(code, strstr(listing, "pthread_") ? "#include <pthread.h>\n" : "");
    g_string_append(code, "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                          "#include <string.h>\n");
    g_string_append(code, leaks ? "" : "#include <sys/wait.h>\n");
    g_string_append(code, "#include <unistd.h>\n");
}

bool repro_short_compose(Ticket *ticket, GError **error)
{
    const Result *result = ticket->result;
    const ReproSettings *settings = &ticket->repro.settings;
    const bool leaks = settings->metric != NULL;
    g_autofree char *rest = paste_templates(leaks ? "repro_short_device.h repro_short_leak.c"
                                                  : "repro_short_device.h repro_short_failure.c",
                                            error);
    if (!rest)
        return false;
    g_autofree char *title = claims_title(result);
    g_autofree char *title_line = paste_comment_text(title);
    GString *code = g_string_new(NULL);
    g_string_printf(
        code, "/* %s\n * cc repro.c -lOpenCL && ./a.out [ITERATIONS]; exits 1 %s, else 125. */\n",
        title_line, leaks ? "for a leak, 0 for none" : "if that recurs, 0 if not");
    add_includes(code, result->listing, leaks);
    g_string_append_printf(code,
                           "\n#define CHECK(status) ((status) ? exit(125) : (void)0)\n"
                           "static cl_platform_id platform;\nstatic cl_device_id device;\n%s\n\n",
                           result->listing);
    paste_define_text(code, "PLATFORM", words_or(result->family, ""), "");
    g_string_append_printf(code, "#define REPRO_ITERATIONS %" G_GUINT64_FORMAT "\n",
                           settings->iterations);
    if (leaks)
        g_string_append_printf(code, "#define REPRO_LEAST_RATE %.3g /* bytes per iteration */\n",
                               settings->least_rate);
    else
        g_string_append_printf(code,
                               "#define REPRO_TIMEOUT %u /* seconds */\n#define REPRO_HANGS %d\n",
                               settings->timeout, result->verdict == VERDICT_TIMEOUT);
    ticket->repro.text = g_string_free(g_string_append(code, rest), FALSE);
    return true;
}
