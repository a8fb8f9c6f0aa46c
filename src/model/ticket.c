#include "model/ticket.h"

void ticket_free(Ticket *ticket)
{
    run_free(ticket->run);
    run_free(ticket->baseline);
    g_free(ticket->samples);
    g_free(ticket->log);
    source_free(ticket->source);
    g_free(ticket->repro.text);
    if (ticket->verification)
        g_free(ticket->verification->output);
    g_free(ticket->verification);
    g_free(ticket);
}

bool ticket_admits_output(const Result *result)
{
    return result_is_known_legal(result) && !result->has_own_kernels;
}

guint verification_count(const Verification *verification, int status)
{
    guint count = 0;
    for (size_t i = 0; verification->built && i < VERIFY_RUNS; i++)
        count += verification->statuses[i] == status;
    return count;
}
