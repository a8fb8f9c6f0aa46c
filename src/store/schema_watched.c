/* The keys that a watched program's result has in addition. */
#include "model/watched.h"
#include "store/schema.h"

static const Field loop_fields[] = {
    {FIELD("call", TEXT, RepeatedCall, call), .presence = PRESENCE_REQUIRED},
    {FIELD("count", COUNT, RepeatedCall, count)},
    {FIELD("first", COUNT, RepeatedCall, first)},
    {FIELD("last", COUNT, RepeatedCall, last)},
    {0},
};
static const Schema loop_schema = {loop_fields, (Constructor)repeated_call_new};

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
    {FIELD("loops", LIST, Watched, loops), .presence = PRESENCE_IF_SET, .schema = &loop_schema},
    {0},
};
const Schema watched_schema = {watched_fields, (Constructor)watched_new};
