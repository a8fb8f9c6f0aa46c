#include "util/util.h"

#include <string.h>

void shell_add(GString *command, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%~";
    if (command->len > 0 && command->str[command->len - 1] != '\n')
        g_string_append_c(command, ' ');
    if (g_str_has_prefix(word, "~/")) {
        g_string_append(command, "~/");
        word += strlen("~/");
    }
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append(command, *word && *word != '~' && !word[strspn(word, plain)] ? word : quoted);
}

void shell_add_all(GString *command, char *const *words)
{
    for (; words && *words; words++)
        shell_add(command, *words);
}
