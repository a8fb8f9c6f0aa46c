#include "present/document/html.h"
#include "present/run/digest.h"
#include "present/run/page.h"
#include "present/words.h"

/* More drivers and devices than this continue in another table. */
enum { MOST_COLUMNS = 8 };

typedef struct {
    GHashTable *index_of; /* Result: its position on the page */
    GPtrArray *columns;   /* an array of Result for each driver and device */
} Matrix;

static guint position(const Matrix *matrix, const Result *result)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(matrix->index_of, result));
}

static void add_entry(GString *body, const Matrix *matrix, const Result *result)
{
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *growth = result->growth == GROWTH_LEAK ? digest_growth(result) : NULL;
    const bool roomy = matrix->columns->len == 1;
    markup_append(body, "<a href=\"#result-%u\" title=\"%s\">", position(matrix, result), sentence);
    html_badge(body, verdict_tone(result->verdict), verdict_names[result->verdict]);
    if (roomy)
        markup_append(body, " <span>%s</span>", sentence);
    else if (growth)
        markup_append(body, " <span class=\"number\">%s</span>", growth);
    g_string_append(body, "</a>");
}

/* A scenario's results in each column of one table, and the first of them on the page. */
typedef struct {
    char *scenario;
    guint worst;
    GString *cells[MOST_COLUMNS];
} Row;

static void row_free(Row *row)
{
    g_free(row->scenario);
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        g_string_free(row->cells[i], TRUE);
    g_free(row);
}

static Row *row_for(GHashTable *rows, const Result *result)
{
    g_autofree char *scenario = words_scenario(result);
    Row *row = g_hash_table_lookup(rows, scenario);
    if (row)
        return row;
    row = g_new(Row, 1);
    *row = (Row){.scenario = g_steal_pointer(&scenario), .worst = G_MAXUINT};
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        row->cells[i] = g_string_new(NULL);
    g_hash_table_insert(rows, row->scenario, row);
    return row;
}

static int by_worst(gconstpointer a, gconstpointer b)
{
    return (int)((const Row *)a)->worst - (int)((const Row *)b)->worst;
}

static void add_rows(GString *body, GHashTable *rows, guint columns)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(rows), by_worst);
    for (const GList *item = sorted; item; item = item->next) {
        const Row *row = item->data;
        markup_append(body, "<tr><th scope=\"row\">%s</th>", row->scenario);
        for (guint i = 0; i < columns; i++)
            g_string_append_printf(body, "<td>%s</td>", words_or(row->cells[i]->str, "not run"));
        g_string_append(body, "</tr>\n");
    }
}

static void add_table(GString *body, const Matrix *matrix, guint first, guint columns)
{
    g_autoptr(GHashTable) rows =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)row_free);
    g_string_append(body, "<div class=\"scroll\"><table class=\"matrix\">\n"
                          "<thead><tr><th scope=\"col\">scenario</th>");
    for (guint i = 0; i < columns; i++) {
        const GPtrArray *results = matrix->columns->pdata[first + i];
        const Result *head = results->pdata[0];
        markup_append(body, "<th scope=\"col\">%s<div class=\"note\" title=\"%s\">%s</div></th>",
                      words_or(head->driver, "verdict"), words_or(head->device, ""),
                      words_or(head->device, ""));
        for (guint k = 0; k < results->len; k++) {
            Row *row = row_for(rows, results->pdata[k]);
            row->worst = MIN(row->worst, position(matrix, results->pdata[k]));
            add_entry(row->cells[i], matrix, results->pdata[k]);
        }
    }
    g_string_append(body, "</tr></thead>\n<tbody>\n");
    add_rows(body, rows, columns);
    g_string_append(body, "</tbody></table></div>\n");
}

void page_matrix(GString *body, const Run *run, const GPtrArray *results)
{
    g_autoptr(GHashTable) index_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++)
        g_hash_table_insert(index_of, results->pdata[i], GUINT_TO_POINTER(i));
    g_autoptr(GPtrArray) columns = digest_groups(run);
    const Matrix matrix = {index_of, columns};

    g_string_append(body, "<section class=\"card\">\n");
    for (guint first = 0; first < columns->len; first += MOST_COLUMNS)
        add_table(body, &matrix, first, MIN(MOST_COLUMNS, columns->len - first));
    g_string_append(body,
                    "<p class=\"note\">Each scenario repeats one pattern of calls, and memory "
                    "is sampled after every iteration. <b>leak</b>: still growing when the "
                    "run ended; amounts are per iteration. <b>one-time</b>: grew, "
                    "then stopped. <b>flat</b>: no growth. <b>inconclusive</b>: the samples "
                    "cannot tell.</p>\n</section>\n");
}
