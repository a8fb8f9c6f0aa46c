/* Suppressions match mangled names and logs show demangled ones. Every mangling spells out a
 * function's own name after its length, so "a::b::run(int)" becomes "_*3run*". */
#include "present/explain/explain.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* The standard library's types that mangling abbreviates, and names that it does not spell. */
static const char *const unspelled[] = {"allocator",     "basic_string",   "basic_istream",
                                        "basic_ostream", "basic_iostream", NULL};

/* The last name before the parameters, outside template arguments. NULL where there is none. */
static char *own_name(const char *function)
{
    const char *name = NULL;
    int depth = 0;
    for (const char *at = function; *at && !(depth == 0 && *at == '(' && name); at++) {
        depth += (*at == '<' || *at == '(' || *at == '{' || *at == '[') -
                 (*at == '>' || *at == ')' || *at == '}' || *at == ']');
        const bool starts = at == function || !strchr(NAME_CHARACTERS, at[-1]);
        if (depth == 0 && starts && (g_ascii_isalpha(*at) || *at == '_'))
            name = at;
    }
    return name ? g_strndup(name, strspn(name, NAME_CHARACTERS)) : NULL;
}

static char *function_pattern(const char *function, bool inlined)
{
    if (function[strspn(function, NAME_CHARACTERS ".@$")] == '\0')
        return g_strdup(function);
    if (inlined) /* valgrind matches these by their name in the debug information */
        return NULL;
    if (g_str_has_prefix(function, "operator new"))
        return g_strdup(g_str_has_prefix(function, "operator new[]") ? "_Zna*" : "_Znw*");
    g_autofree char *name = own_name(function);
    if (!name || strstr(function, "operator") || strstr(function, "decltype") ||
        g_strv_contains(unspelled, name))
        return NULL;
    return g_strdup_printf("_*%zu%s*", strlen(name), name);
}

char *pattern_of_frame(const GArray *frames, guint index)
{
    const LogFrame *frame = frame_at(frames, index);
    const bool inlined = frame->source && index + 1 < frames->len &&
                         frame_at(frames, index + 1)->address == frame->address;
    g_autofree char *function = frame->function ? function_pattern(frame->function, inlined) : NULL;
    if (function)
        return g_strconcat("fun:", function, NULL);
    if (!frame->module)
        return g_strdup("obj:*");
    g_autofree char *module = g_strcanon(g_strdup(frame->module), NAME_CHARACTERS ".+-", '?');
    return g_strconcat("obj:*/", module, NULL);
}
