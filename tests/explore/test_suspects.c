/* What a search does to lose little time to crashes and hangs. */
#include "analysis/generate/generate.h"
#include "support/measured.h"
#include "support/strict.h"

static bool avoids(const Suspects *suspects, const Sequence *sequence, CallId call)
{
    g_autoptr(Sequence) rest = suspects_avoid(suspects, sequence, 0);
    for (size_t i = 0; i < rest->step_count; i++)
        if (rest->steps[i].call == call)
            return false;
    return true;
}

static SeenCause crash_in(CallId call)
{
    return (SeenCause){SEEN_CRASH, g_quark_from_static_string("one site"), true, call};
}

TEST(a_known_crash_in_another_call_is_avoided_without_shrinking_it_again)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, "CLLEAK_TEST_NEIGHBOUR=1");
    const CallId first = CALL_clEnqueueReadBufferRect, second = CALL_clEnqueueWriteBufferRect;
    g_autoptr(Suspects) suspects = suspects_new();
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(SeenCause));
    Suspect *suspect = suspects_begin(suspects, crash_in(first));
    CHECK(
        suspects_finish(suspects, suspect, generate_single_call(&strict.device, first, 0), parts));
    suspect->seconds_lost = 1;

    g_autoptr(Sequence) alike = generate_single_call(&strict.device, second, 0);
    CHECK(suspects_explain(suspects, crash_in(second), alike) == suspect);
    CHECK(!avoids(suspects, alike, second));
    suspect_note_repeat(suspect, crash_in(second), alike, 1);
    CHECK(avoids(suspects, alike, second));

    g_autoptr(Sequence) other = generate_single_call(&strict.device, CALL_clRetainContext, 0);
    CHECK(!suspects_explain(suspects, crash_in(CALL_clRetainContext), other));
}

static bool is_new_leak(Suspects *suspects, const Capabilities *device, const char *place,
                        bool may_fail)
{
    const SeenCause leak = {SEEN_HEAP, g_quark_from_string(place), true, CALL_clCreateBuffer};
    Sequence *sequence = generate_single_call(device, CALL_clEnqueueReadBufferRect, 0);
    for (size_t i = 0; i < sequence->step_count; i++)
        sequence->steps[i].may_fail = may_fail;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(SeenCause));
    return suspects_finish(suspects, suspects_begin(suspects, leak), sequence, parts);
}

TEST(what_one_wrong_call_keeps_is_one_find_wherever_it_was_allocated)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, "CLLEAK_TEST_NEIGHBOUR=1");
    g_autoptr(Suspects) suspects = suspects_new();
    CHECK(is_new_leak(suspects, &strict.device, "first", true));
    CHECK(!is_new_leak(suspects, &strict.device, "second", true));
    CHECK(is_new_leak(suspects, &strict.device, "third", false));
}

static bool hangs(const char *fault, ScreenPlan plan)
{
    g_auto(Screened) driver = screened_open(TEST_DRIVER_ICD, fault);
    g_autoptr(Sequence) sequence = generate_single_call(&driver.device, CALL_clRetainContext, 0);
    g_auto(Observation) seen = screener_observe(driver.screener, sequence, plan);
    return seen.causes->len > 0 && g_array_index(seen.causes, SeenCause, 0).kind == SEEN_HANG;
}

TEST(a_sleeping_worker_is_a_suspect_before_the_timeout_but_not_in_a_patient_look)
{
    const char *slow = "CLLEAK_TEST_FAULT=slow=2500@clRetainContext/1000";
    CHECK(hangs("CLLEAK_TEST_FAULT=hang@clRetainContext", (ScreenPlan){.timeout = 3600}));
    CHECK(!hangs(slow, (ScreenPlan){.timeout = 3600, .patient = true}));
}
