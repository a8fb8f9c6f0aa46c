/* The keys of one result. They are public: add to them, and never rename or drop one. */
#include "model/result.h"

#include <math.h>

static const char *const growth_names[] = {"flat", "one-time", "inconclusive", "leak", NULL};

static const Field frame_fields[] = {
    {FIELD("module", TEXT, Frame, module)},
    {FIELD("offset", HEX, Frame, offset)},
    {FIELD("function", TEXT, Frame, function)},
    {FIELD("build_id", TEXT, Frame, build_id), .presence = PRESENCE_IF_SET},
    {FIELD("file", TEXT, Frame, file), .presence = PRESENCE_IF_SET},
    {FIELD("line", COUNT, Frame, line), .presence = PRESENCE_IF_SET},
    {FIELD("own", FLAG, Frame, own), .presence = PRESENCE_IF_SET},
    {FIELD("script", FLAG, Frame, script), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Frame, frame, 0);

static const Field stack_fields[] = {
    {FIELD("rate", NUMBER, Stack, rate), .presence = PRESENCE_IF_SET},
    {FIELD("blocks", NUMBER, Stack, blocks), .presence = PRESENCE_IF_SET},
    {FIELD("call", TEXT, Stack, call)},
    {FIELD("place", WORD, Stack, place), .presence = PRESENCE_IF_SET, .words = place_names},
    {FIELD("fate", WORD, Stack, fate), .presence = PRESENCE_IF_SET, .words = fate_names},
    {FIELD("frames", LIST, Stack, frames), .schema = &frame_schema},
    {0},
};
DEFINE_SCHEMA(Stack, stack, .rate = NAN, .blocks = NAN);

static const Field metric_fields[] = {
    {FIELD("name", TEXT, Metric, name), .presence = PRESENCE_NEVER}, /* it is the key */
    {FIELD("verdict", WORD, Metric, fit.verdict), .presence = PRESENCE_REQUIRED,
     .words = growth_names},
    {FIELD("shape", WORD, Metric, fit.shape), .words = shape_names},
    {FIELD("unit", WORD, Metric, unit), .words = unit_names},
    {FIELD("rate", NUMBER, Metric, fit.rate)},
    {FIELD("steady_rate", NUMBER, Metric, fit.steady_rate)},
    {FIELD("rate_low", NUMBER, Metric, fit.rate_low)},
    {FIELD("rate_high", NUMBER, Metric, fit.rate_high)},
    {FIELD("one_time", NUMBER, Metric, fit.one_time)},
    {FIELD("settled_at", NUMBER, Metric, fit.settled_at)},
    {FIELD("end_level", NUMBER, Metric, fit.end_level)},
    {FIELD("needs", NUMBER, Metric, fit.needs), .presence = PRESENCE_IF_SET},
    {FIELD("observed", NUMBER, Metric, observed), .presence = PRESENCE_IF_SET},
    {FIELD("cleanup_at", NUMBER, Metric, cleanup_at), .presence = PRESENCE_IF_SET},
    {FIELD("informational", FLAG, Metric, informational), .presence = PRESENCE_IF_SET},
    {FIELD("leaked", NUMBER, Metric, leaked), .presence = PRESENCE_IF_SET},
    {FIELD("explained_by", TEXT, Metric, explained_by), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Metric, metric,
              .fit = {GROWTH_INCONCLUSIVE, SHAPE_UNKNOWN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN},
              .observed = NAN, .leaked = NAN);

static const Field not_measured_fields[] = {
    {FIELD("metric", TEXT, NotMeasured, metric), .presence = PRESENCE_REQUIRED},
    {FIELD("reason", TEXT, NotMeasured, reason), .presence = PRESENCE_REQUIRED},
    {FIELD("absent", FLAG, NotMeasured, absent), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(NotMeasured, not_measured, 0);

static const Field phases_fields[] = {
    {FIELD("load", NUMBER, Phases, load)},
    {FIELD("setup", NUMBER, Phases, setup)},
    {FIELD("kept_after_teardown", NUMBER, Phases, kept_after_teardown)},
    {0},
};
static const Schema phases_schema = {.fields = phases_fields};

static const Field failure_fields[] = {
    {FIELD("phase", WORD, Failure, phase), .words = phase_names},
    {FIELD("iteration", COUNT, Failure, iteration)},
    {FIELD("cause", TEXT, Failure, cause), .presence = PRESENCE_REQUIRED},
    {FIELD("signal", TEXT, Failure, signal)},
    {FIELD("call", TEXT, Failure, call)},
    {FIELD("error", TEXT, Failure, error)},
    {FIELD("error_code", INTEGER, Failure, error_code), .presence = PRESENCE_IF_SET},
    {FIELD("backtraces", LIST, Failure, backtraces), .schema = &stack_schema},
    {0},
};
DEFINE_SCHEMA(Failure, failure, 0);

static const Field program_facts_fields[] = {
    {FIELD("command", TEXTS, Program, command), .presence = PRESENCE_REQUIRED},
    {FIELD("directory", TEXT, Program, directory)},
    {FIELD("exit_status", INTEGER, Program, exit_status)},
    {FIELD("calls", COUNT, Program, calls)},
    {FIELD("heap_left", COUNT, Program, heap_left)},
    {0},
};
DEFINE_SCHEMA(Program, program_facts, 0);

static const Field repeated_call_fields[] = {
    {FIELD("call", TEXT, RepeatedCall, call), .presence = PRESENCE_REQUIRED},
    {FIELD("count", COUNT, RepeatedCall, count)},
    {FIELD("first", COUNT, RepeatedCall, first)},
    {FIELD("last", COUNT, RepeatedCall, last)},
    {0},
};
DEFINE_SCHEMA(RepeatedCall, repeated_call, 0);

static const Field watched_fields[] = {
    {FIELD("command", TEXTS, Watched, command)},
    {FIELD("findings", TEXTS, Watched, sentences)},
    {FIELD("process", TEXTS, Watched, process)},
    {FIELD("pid", COUNT, Watched, pid)},
    {FIELD("exit_status", NUMBER, Watched, exit_status)},
    {FIELD("signal", TEXT, Watched, signal)},
    {FIELD("command_status", NUMBER, Watched, command_status)},
    {FIELD("command_signal", TEXT, Watched, command_signal), .presence = PRESENCE_IF_SET},
    {FIELD("reached_exit", FLAG, Watched, reached_exit), .presence = PRESENCE_IF_SET},
    {FIELD("missing_call", TEXT, Watched, missing_call), .presence = PRESENCE_IF_SET},
    {FIELD("other_loop", TEXT, Watched, other_loop), .presence = PRESENCE_IF_SET},
    {FIELD("stood_still", NUMBER, Watched, stood_still), .presence = PRESENCE_IF_SET},
    {FIELD("other_devices", FLAG, Watched, other_devices), .presence = PRESENCE_IF_SET},
    {FIELD("parent", COUNT, Watched, parent), .presence = PRESENCE_IF_SET},
    {FIELD("rank", TEXT, Watched, rank), .presence = PRESENCE_IF_SET},
    {FIELD("workers", COUNT, Watched, workers), .presence = PRESENCE_IF_SET},
    {FIELD("marked", FLAG, Watched, marked), .presence = PRESENCE_IF_SET},
    {FIELD("no_kernel", FLAG, Watched, no_kernel), .presence = PRESENCE_IF_SET},
    {FIELD("running", FLAG, Watched, running), .presence = PRESENCE_IF_SET},
    {FIELD("is_parent", FLAG, Watched, is_parent), .presence = PRESENCE_IF_SET},
    {FIELD("from_outside", FLAG, Watched, from_outside), .presence = PRESENCE_IF_SET},
    {FIELD("last_call", NUMBER, Watched, last_call)},
    {FIELD("lifetime", NUMBER, Watched, lifetime)},
    {FIELD("allocator_keeps", COUNT, Watched, allocator_keeps), .presence = PRESENCE_IF_SET},
    {FIELD("problem", TEXT, Watched, problem), .presence = PRESENCE_IF_SET},
    {FIELD("phase_names", TEXTS, Watched, phases), .presence = PRESENCE_IF_SET},
    {FIELD("loops", LIST, Watched, loops), .presence = PRESENCE_IF_SET,
     .schema = &repeated_call_schema},
    {0},
};
DEFINE_SCHEMA(Watched, watched, .exit_status = NAN, .command_status = NAN, .stood_still = NAN);

static const Field result_fields[] = {
    {FIELD("kind", WORD, Result, kind), .words = result_kind_names},
    {FIELD("driver", TEXT, Result, driver)},
    {FIELD("family", TEXT, Result, family)},
    {FIELD("driver_version", TEXT, Result, driver_version)},
    {FIELD("device", TEXT, Result, device)},
    {FIELD("scenario", TEXT, Result, scenario), .presence = PRESENCE_REQUIRED},
    {FIELD("variant", TEXT, Result, variant)},
    {FIELD("summary", TEXT, Result, summary), .presence = PRESENCE_IF_SET},
    {FIELD("calls", TEXTS, Result, calls), .presence = PRESENCE_IF_SET},
    {FIELD("premise", TEXT, Result, premise), .presence = PRESENCE_IF_SET},
    {FIELD("listing", TEXT, Result, listing), .presence = PRESENCE_IF_SET},
    {FIELD("has_own_kernels", FLAG, Result, has_own_kernels), .presence = PRESENCE_IF_SET},
    {FIELD("per", TEXT, Result, per)},
    {FIELD("verdict", WORD, Result, verdict), .presence = PRESENCE_REQUIRED,
     .words = verdict_names},
    {FIELD("growth", WORD, Result, growth), .words = growth_names},
    {FIELD("blame", WORD, Result, blame), .words = blame_names},
    {FIELD("culprit", TEXT, Result, culprit)},
    {FIELD("fate", WORD, Result, fate), .words = fate_names},
    {FIELD("causes", TEXTS, Result, causes), .presence = PRESENCE_IF_SET},
    {FIELD("iterations", COUNT, Result, iterations)},
    {FIELD("seconds", NUMBER, Result, seconds)},
    {FIELD("measurements", COUNT, Result, measurements), .presence = PRESENCE_IF_SET},
    {FIELD("failed_measurements", COUNT, Result, failed_measurements), .presence = PRESENCE_IF_SET},
    {FIELD("stop_reason", WORD, Result, stop_reason), .words = stop_reason_names},
    {FIELD("reason", TEXT, Result, reason), .presence = PRESENCE_IF_SET},
    {FIELD("failure", POINTER, Result, failure), .presence = PRESENCE_IF_SET,
     .schema = &failure_schema},
    {FIELD("samples", TEXT, Result, samples)},
    {FIELD("log", TEXT, Result, log), .presence = PRESENCE_IF_SET},
    {FIELD("source", TEXT, Result, source), .presence = PRESENCE_IF_SET},
    {FIELD("source_sha256", TEXT, Result, source_sha256), .presence = PRESENCE_IF_SET},
    {FIELD("own_scenario", FLAG, Result, own_scenario), .presence = PRESENCE_IF_SET},
    {FIELD("repeated", POINTER, Result, program), .presence = PRESENCE_IF_SET,
     .schema = &program_facts_schema},
    {FIELD("phases", EMBEDDED, Result, phases), .schema = &phases_schema},
    {FIELD("metrics", MAP, Result, metrics), .schema = &metric_schema},
    {FIELD("not_measured", LIST, Result, not_measured), .schema = &not_measured_schema},
    {FIELD("stacks", LIST, Result, stacks), .schema = &stack_schema},
    {FIELD("may_be_mixed", FLAG, Result, may_be_mixed), .presence = PRESENCE_IF_SET},
    {FIELD("stacks_share", NUMBER, Result, stacks_share), .presence = PRESENCE_IF_SET},
    {FIELD("stacks_note", TEXT, Result, stacks_note), .presence = PRESENCE_IF_SET},
    {FIELD("balances", LIST, Result, balances), .presence = PRESENCE_IF_SET,
     .schema = &balance_schema},
    {FIELD("balance_iterations", COUNT, Result, balance_iterations), .presence = PRESENCE_IF_SET},
    {FIELD("inventory", LIST, Result, sites), .schema = &site_schema},
    {FIELD("references", LIST, Result, references), .schema = &kept_references_schema},
    {FIELD("misuses", LIST, Result, misuses), .schema = &misuse_schema},
    {FIELD("evidence", POINTER, Result, evidence), .presence = PRESENCE_IF_SET,
     .schema = &evidence_schema},
    {FIELD("reasons", LIST, Result, findings), .schema = &finding_schema},
    {FIELD("cases", COUNT, Result, cases), .presence = PRESENCE_IF_SET},
    {FIELD("safe_cases", TEXTS, Result, safe_cases), .presence = PRESENCE_IF_SET},
    {FIELD("unsafe_cases", TEXTS, Result, unsafe_cases), .presence = PRESENCE_IF_SET},
    {FIELD("command", MERGED, Result, watched), .schema = &watched_schema},
    {0},
};
DEFINE_SCHEMA(Result, result, .per = (char[]){"iteration"}, .verdict = VERDICT_INCONCLUSIVE,
              .growth = GROWTH_INCONCLUSIVE, .seconds = NAN, .stacks_share = NAN,
              .phases = {NAN, NAN, NAN});
