#include "store/upgrade.h"

#include <string.h>

/* The code was stored only in the cause: "clFinish returned CL_OUT_OF_RESOURCES (-5)". */
static void upgrade_error_code(Failure *failure)
{
    const char *code = strrchr(failure->cause, '(');
    if (!failure->call || failure->error_code || !code)
        return;
    const gint64 number = g_ascii_strtoll(code + 1, NULL, 10);
    failure->error_code = (int)CLAMP(number, G_MININT, G_MAXINT);
}

void upgrade_result(Result *result)
{
    if (result->failure)
        upgrade_error_code(result->failure);
    for (guint i = 0; i < result->not_measured->len; i++) {
        NotMeasured *missing = result->not_measured->pdata[i];
        missing->absent = missing->absent || strcmp(missing->reason, "a CPU device") == 0;
    }
}
