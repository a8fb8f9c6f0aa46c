/* The shell of a self-contained page, which runs no script and fetches nothing. Write its body with
 * markup_append. templates/page.css lists the classes that a body can use. */
#ifndef PRESENT_DOCUMENT_HTML_H
#define PRESENT_DOCUMENT_HTML_H

#include "base/error.h"
#include "present/document/escape.h"
#include "present/document/grid.h"

/* Writes the page around `body`, atomically. The title is also its heading. */
bool html_write(const char *path, const char *title, const GString *body, GError **error);

/* A word in a box, such as a verdict. Each tone also has a symbol, for readers without colour. */
void html_badge(GString *body, Tone tone, const char *word);

/* Embeds a chart's SVG as an image. Adds nothing where `svg` is NULL. */
void html_plot(GString *body, GBytes *svg, const char *description);

/* A <dt> and <dd>, for a <dl class="facts">. Adds nothing where the value is NULL or empty. */
void html_fact(GString *body, const char *name, const char *value);

#endif
