#include "present/ticket/ticket.h"
#include "support/check.h"
#include "support/runs.h"

static void add_stack(Result *result, const char *function, guint depth)
{
    Stack *stack = stack_new();
    stack->rate = 16;
    for (guint i = 0; i < depth; i++) {
        Frame *frame = frame_new();
        frame->module = g_strdup("libacme.so");
        frame->function = g_strdup(function);
        g_ptr_array_add(stack->frames, frame);
    }
    g_ptr_array_add(result->stacks, stack);
}

static const char *note_of(Run *run)
{
    g_autoptr(Document) note =
        note_document(&(Ticket){.run = run, .result = run->results->pdata[0]}, false);
    return test_keep(document_markdown(note));
}

TEST(only_the_top_of_the_top_stacks_is_shown)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    const char *const functions[] = {"alpha", "beta", "gamma", "delta"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        add_stack(run->results->pdata[0], functions[i], 30);
    const char *note = note_of(run);
    CHECK_CONTAINS(note, "#23 gamma (libacme.so+0x0)\n... 6 more\n");
    CHECK_CONTAINS(note, "run.json has 1 more.");
    CHECK_LACKS(note, "delta");
}

TEST(a_functions_name_mentions_nobody)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    add_stack(run->results->pdata[0], "@me", 1);
    CHECK_CONTAINS(note_of(run), ": @\u2060me in libacme.so</summary>");
}
