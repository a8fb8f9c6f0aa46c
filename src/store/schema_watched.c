/* The keys that a watched program's result has in addition. */
#include "model/watched.h"
#include "store/schema.h"

static const Field phase_share_fields[] = {
    {FIELD("phase", TEXT, PhaseShare, phase), .presence = PRESENCE_REQUIRED},
    {FIELD("held", COUNT, PhaseShare, held)},
    {FIELD("bytes", COUNT, PhaseShare, bytes)},
    {0},
};
static const Schema phase_share_schema = {phase_share_fields, (Constructor)phase_share_new};

static const Field curve_fields[] = {
    {FIELD("seconds", NUMBERS, OriginCurve, seconds)},
    {FIELD("iterations", NUMBERS, OriginCurve, iterations)},
    {FIELD("held", NUMBERS, OriginCurve, held)},
    {FIELD("bytes", NUMBERS, OriginCurve, bytes)},
    {0},
};
static const Schema curve_schema = {curve_fields, NULL};

static const Field origin_fields[] = {
    {FIELD("type", TEXT, Origin, type), .presence = PRESENCE_REQUIRED},
    {FIELD("state", WORD, Origin, hold), .words = hold_names},
    {FIELD("place", WORD, Origin, place), .presence = PRESENCE_IF_SET, .words = place_names},
    {FIELD("call", TEXT, Origin, call)},
    {FIELD("library", TEXT, Origin, library)},
    {FIELD("rate", NUMBER, Origin, rate)},
    {FIELD("leaked", NUMBER, Origin, leaked)},
    {FIELD("calls", COUNT, Origin, calls)},
    {FIELD("held", COUNT, Origin, held)},
    {FIELD("bytes", COUNT, Origin, bytes)},
    {FIELD("unused", COUNT, Origin, unused)},
    {FIELD("left", COUNT, Origin, left)},
    {FIELD("stacks", COUNT, Origin, stacks)},
    {FIELD("rounds", COUNT, Origin, rounds), .presence = PRESENCE_IF_SET},
    {FIELD("longest_life", COUNT, Origin, longest_life), .presence = PRESENCE_IF_SET},
    {FIELD("longest_reach", COUNT, Origin, longest_reach), .presence = PRESENCE_IF_SET},
    {FIELD("revisited", COUNT, Origin, revisited), .presence = PRESENCE_IF_SET},
    {FIELD("shared", COUNT, Origin, shared), .presence = PRESENCE_IF_SET},
    {FIELD("distinct", COUNT, Origin, distinct), .presence = PRESENCE_IF_SET},
    {FIELD("late", FLAG, Origin, late), .presence = PRESENCE_IF_SET},
    {FIELD("handed_over", FLAG, Origin, handed_over), .presence = PRESENCE_IF_SET},
    {FIELD("phases", LIST, Origin, phases), .presence = PRESENCE_IF_SET,
     .schema = &phase_share_schema},
    {FIELD("frames", LIST, Origin, frames), .schema = &frame_schema},
    {FIELD("curve", EMBEDDED, Origin, curve), .schema = &curve_schema},
    {0},
};
static const Schema origin_schema = {origin_fields, (Constructor)origin_new};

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
    {FIELD("workers", COUNT, Watched, workers), .presence = PRESENCE_IF_SET},
    {FIELD("marked", FLAG, Watched, marked), .presence = PRESENCE_IF_SET},
    {FIELD("no_kernel", FLAG, Watched, no_kernel), .presence = PRESENCE_IF_SET},
    {FIELD("running", FLAG, Watched, running), .presence = PRESENCE_IF_SET},
    {FIELD("is_parent", FLAG, Watched, is_parent), .presence = PRESENCE_IF_SET},
    {FIELD("from_outside", FLAG, Watched, from_outside), .presence = PRESENCE_IF_SET},
    {FIELD("last_call", NUMBER, Watched, last_call)},
    {FIELD("lifetime", NUMBER, Watched, lifetime)},
    {FIELD("problem", TEXT, Watched, problem), .presence = PRESENCE_IF_SET},
    {FIELD("phase_names", TEXTS, Watched, phases), .presence = PRESENCE_IF_SET},
    {FIELD("inventory", LIST, Watched, origins), .schema = &origin_schema},
    {0},
};
const Schema watched_schema = {watched_fields, (Constructor)watched_new};
