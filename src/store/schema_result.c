/* The keys of one result. They are public: add to them, and never rename or drop one. */
#include "model/result.h"
#include "store/schema.h"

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
const Schema frame_schema = {frame_fields, (Constructor)frame_new};

static const Field stack_fields[] = {
    {FIELD("rate", NUMBER, Stack, rate), .presence = PRESENCE_IF_SET},
    {FIELD("blocks", NUMBER, Stack, blocks), .presence = PRESENCE_IF_SET},
    {FIELD("call", TEXT, Stack, call)},
    {FIELD("place", WORD, Stack, place), .presence = PRESENCE_IF_SET, .words = place_names},
    {FIELD("fate", WORD, Stack, fate), .presence = PRESENCE_IF_SET, .words = fate_names},
    {FIELD("frames", LIST, Stack, frames), .schema = &frame_schema},
    {0},
};
const Schema stack_schema = {stack_fields, (Constructor)stack_new};

static const Field metric_fields[] = {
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
static const Schema metric_schema = {metric_fields, (Constructor)metric_new};

static const Field not_measured_fields[] = {
    {FIELD("metric", TEXT, NotMeasured, metric), .presence = PRESENCE_REQUIRED},
    {FIELD("reason", TEXT, NotMeasured, reason), .presence = PRESENCE_REQUIRED},
    {FIELD("absent", FLAG, NotMeasured, absent), .presence = PRESENCE_IF_SET},
    {0},
};
static const Schema not_measured_schema = {not_measured_fields, (Constructor)not_measured_new};

static const Field phases_fields[] = {
    {FIELD("load", NUMBER, Phases, load)},
    {FIELD("setup", NUMBER, Phases, setup)},
    {FIELD("kept_after_teardown", NUMBER, Phases, kept_after_teardown)},
    {0},
};
static const Schema phases_schema = {phases_fields, NULL};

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
static const Schema failure_schema = {failure_fields, (Constructor)failure_new};

static const Field program_fields[] = {
    {FIELD("command", TEXTS, Program, command), .presence = PRESENCE_REQUIRED},
    {FIELD("directory", TEXT, Program, directory)},
    {FIELD("exit_status", INTEGER, Program, exit_status)},
    {FIELD("calls", COUNT, Program, calls)},
    {FIELD("heap_left", COUNT, Program, heap_left)},
    {0},
};
static const Schema program_schema = {program_fields, (Constructor)program_facts_new};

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
     .schema = &program_schema},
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
    {FIELD("references", LIST, Result, holders), .schema = &holder_schema},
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
const Schema result_schema = {result_fields, (Constructor)result_new};
