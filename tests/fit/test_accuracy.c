/* A quick part of the accuracy benchmark. With so few curves, the limits leave room for chance. */
#include "accuracy/score.h"
#include "support/check.h"

static Score score_all(const Family *set, bool leaks, size_t longest, Trial trial)
{
    Score total = {0};
    for (const Family *family = set; family->name; family++) {
        if ((family->truth != TRUTH_HARMLESS) != leaks)
            continue;
        for (size_t i = 0; i < LENGTHS && lengths[i] <= longest; i++) {
            const Score score = score_family(family, lengths[i], trial);
            score_add(&total, &score);
        }
    }
    return total;
}

TEST(harmless_curves_are_not_leaks)
{
    const Score score = score_all(families, false, 1000, (Trial){.seed = 100, .curves = 20});
    CHECK_BETWEEN(score_percent(&score, COUNT_LEAK), 0, 0.2);
    CHECK_BETWEEN(score_percent(&score, COUNT_INCONCLUSIVE), 0, 1);
}

TEST(leaks_are_found_and_measured)
{
    const Score score = score_all(families, true, 1000, (Trial){.seed = 100, .curves = 12});
    CHECK_BETWEEN(score_percent(&score, COUNT_LEAK), 98.5, 100);
    CHECK_BETWEEN(score_percent(&score, COUNT_CLOSE), 97, 100);
    CHECK_BETWEEN(score_percent(&score, COUNT_BOUNDED), 98, 100);
}

TEST(looking_again_and_again_raises_no_alarms)
{
    const Score score =
        score_all(families, false, 400, (Trial){.seed = 100, .curves = 8, .adaptive = true});
    CHECK_BETWEEN(score_percent(&score, COUNT_LEAK), 0, 0.2);
}

TEST(collectors_and_clean_ups_neither_make_nor_hide_a_leak)
{
    const Trial trial = {.seed = 100, .curves = 20, .as_log = true};
    const Score healthy = score_all(log_families, false, 1000, trial);
    const Score leaking = score_all(log_families, true, 1000, trial);
    CHECK_BETWEEN(score_percent(&healthy, COUNT_LEAK), 0, 0.5);
    CHECK_BETWEEN(score_percent(&leaking, COUNT_LEAK) + score_percent(&leaking, COUNT_INCONCLUSIVE),
                  99, 100);
}

TEST(noise_on_the_way_to_a_clean_up_hides_no_leak)
{
    const Family family = {"line+noise+clean-up", TRUTH_STEADY_LEAK, {line, white_noise, clean_up}};
    const Score score =
        score_family(&family, 3000, (Trial){.seed = 1, .curves = 100, .as_log = true});
    CHECK_BETWEEN(score_percent(&score, COUNT_LEAK), 100, 100);
}
