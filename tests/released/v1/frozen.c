/* everything.c as the released header lays it out. What follows its struct is not zero, so a
 * worker that reads a later version's member there goes wrong. */
#define clleak_scenario released_scenario
#include "clleak/scenario.h"

#include "everything.c" /* NOLINT(bugprone-suspicious-include) */
#undef clleak_scenario

struct {
    struct released_scenario scenario;
    unsigned char beyond[256];
} clleak_scenario;

__attribute__((constructor)) static void fill(void)
{
    clleak_scenario.scenario = released_scenario;
    memset(clleak_scenario.beyond, 0xA5, sizeof clleak_scenario.beyond);
}
