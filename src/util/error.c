#include "util/util.h"

#include <stdio.h>

static GQuark domain(void)
{
    return g_quark_from_static_string("clleak");
}

bool fail(GError **error, Status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(domain(), (int)status, format, args));
    va_end(args);
    return false;
}

Status report_error(const GError *error)
{
    notice("%s", error->message);
    return error->domain == domain() ? (Status)error->code : STATUS_UNABLE;
}

void notice(const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    g_autofree char *line = text_one_line(text);
    fprintf(stderr, "clleak: %s\n", line);
}
