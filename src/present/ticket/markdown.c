#include "present/ticket/markdown.h"

#include "present/document/escape.h"

#include <string.h>

Markdown *md_new(void)
{
    Markdown *md = g_new(Markdown, 1);
    *md = (Markdown){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    return md;
}

char *md_finish(Markdown *md)
{
    char *text = g_string_free(g_string_append_c(md->text, '\n'), FALSE);
    g_ptr_array_unref(md->kept);
    g_free(md);
    return text;
}

const char *md_keep(Markdown *md, char *text)
{
    g_ptr_array_add(md->kept, text);
    return text;
}

void md_block(Markdown *md, const char *markup)
{
    g_string_append_printf(md->text, "%s%s", md->text->len ? "\n\n" : "", markup);
}

void md_code_block(Markdown *md, const char *language, const char *code)
{
    md_block(md, md_keep(md, g_strchomp(escape_markdown_block(code, language))));
}

G_GNUC_PRINTF(2, 0) static const char *escaped(Markdown *md, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    return md_keep(md, escape_markdown(text));
}

void md_paragraph(Markdown *md, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    md_block(md, escaped(md, format, args));
    va_end(args);
}

void md_labelled(Markdown *md, const char *label, const char *format, ...)
{
    md_block(md, md_keep(md, g_strconcat("**", label, "**", NULL)));
    va_list args;
    va_start(args, format);
    md_more_markup(md, escaped(md, format, args));
    va_end(args);
}

void md_more(Markdown *md, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    md_more_markup(md, escaped(md, format, args));
    va_end(args);
}

void md_more_markup(Markdown *md, const char *markup)
{
    g_string_append_printf(md->text, " %s", markup);
}

void md_table(Markdown *md, const char *titles)
{
    md_block(md, md_keep(md, g_strconcat("| ", titles, " |\n| --- |", NULL)));
    for (const char *bar = strchr(titles, '|'); bar; bar = strchr(bar + 1, '|'))
        g_string_append(md->text, " --- |");
}

void md_row(Markdown *md, const char *cell, ...)
{
    va_list args;
    va_start(args, cell);
    g_string_append(md->text, "\n|");
    for (; cell; cell = va_arg(args, const char *))
        g_string_append_printf(md->text, " %s |", md_keep(md, escape_markdown(cell)));
    va_end(args);
}
