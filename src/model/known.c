#include "model/known.h"

void known_cause_free(KnownCause *cause)
{
    g_free(cause->id);
    g_free(cause->driver);
    g_free(cause->until);
    g_strfreev(cause->also);
    g_free(cause->note);
    g_free(cause);
}

bool result_is_on_driver(const Result *result, const char *pattern)
{
    return !pattern || text_fits_glob(result->driver, pattern) ||
           text_fits_glob(result->family, pattern);
}

bool is_day(const char *text)
{
    g_autofree char *time = g_strconcat(text, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(time, NULL);
    g_autofree char *written = day ? g_date_time_format(day, "%F") : NULL;
    return g_strcmp0(written, text) == 0;
}
