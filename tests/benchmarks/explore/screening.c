/* How many sequences that build nothing one worker screens in a second: screening-benchmark DRIVER
 */
#include "analysis/generate/generate.h"
#include "support/strict.h"

#include <stdio.h>

enum { WARM_UP = 500, COUNT = 3000, WINDOW = 3 };

int main(int argc, char **argv)
{
    if (argc != 2)
        return fputs("usage: screening-benchmark DRIVER\n", stderr), 2;
    g_auto(Screened) screened = screened_open(argv[1], NULL);
    double seconds[2] = {0};
    guint counts[2] = {0};

    for (guint64 number = 0; number < WARM_UP + COUNT; number++) {
        const gint64 began = g_get_monotonic_time();
        g_autoptr(Sequence) sequence =
            generate_sequence(&screened.device, 1, SEQUENCE_PLAIN, number);
        G_GNUC_UNUSED g_auto(Observation) seen = screener_observe(
            screened.screener, sequence, (ScreenPlan){.window = WINDOW, .timeout = 8});
        const double taken = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
        const bool is_slow = taken > 0.1;
        seconds[is_slow] += number < WARM_UP ? 0 : taken;
        counts[is_slow] += number >= WARM_UP;
    }
    printf("%.0f a second; %.0f with the %u that compiled or restarted the worker\n",
           counts[0] / seconds[0], COUNT / (seconds[0] + seconds[1]), counts[1]);
    return 0;
}
