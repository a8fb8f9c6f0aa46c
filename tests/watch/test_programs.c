/* A quick part of the benchmark of programs: each family once with a leak in the driver, and once
 * without. Each wrong answer is printed with the command that repeats it. */
#include "programs/score.h"
#include "support/program.h"

TEST(drawn_programs_get_the_right_verdict_and_blame)
{
    Trial trial = {.clleak = CLLEAK_PROGRAM, .pattern = "*", .seed = 100, .verbose = true};
    for (const Family *family = families; family->name; family++)
        trial.programs += 2;
    const Score score = score_programs(trial, NULL);
    CHECK_INT(score.of[COUNT_PROGRAMS], trial.programs);
    CHECK_INT(score.of[COUNT_WRONG], 0);
}
