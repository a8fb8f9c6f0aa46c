#include "present/finding_words.h"

const char *words_blame(const Result *result)
{
    return result->blame > BLAME_NONE ? blame_names[result->blame] : NULL;
}

char **words_findings(const Result *result)
{
    char **stored = result->watched ? result->watched->findings : NULL;
    return stored ? g_strdupv(stored) : g_new0(char *, 1);
}
