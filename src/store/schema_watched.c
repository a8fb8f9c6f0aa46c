/* The keys that a watched program's result has in addition. */
#include "model/watched.h"
#include "store/schema.h"

static const Field holder_fields[] = {
    {FIELD("type", TEXT, Holder, type), .presence = PRESENCE_REQUIRED},
    {FIELD("call", TEXT, Holder, call), .presence = PRESENCE_REQUIRED},
    {FIELD("rate", NUMBER, Holder, rate)},
    {FIELD("held", COUNT, Holder, held)},
    {FIELD("frames", LIST, Holder, frames), .schema = &frame_schema},
    {0},
};
static const Schema holder_schema = {holder_fields, (Constructor)holder_new};

static const Field watched_fields[] = {
    {FIELD("command", TEXTS, Watched, command)},
    {FIELD("findings", TEXTS, Watched, findings)},
    {FIELD("process", TEXTS, Watched, process)},
    {FIELD("pid", COUNT, Watched, pid)},
    {FIELD("exit_status", NUMBER, Watched, exit_status)},
    {FIELD("signal", TEXT, Watched, signal)},
    {FIELD("command_status", NUMBER, Watched, command_status)},
    {FIELD("references", LIST, Watched, holders), .schema = &holder_schema},
    {0},
};
const Schema watched_schema = {watched_fields, (Constructor)watched_new};
