/* The keys of a result's evidence and findings. */
#include "model/result.h"
#include "store/schema.h"

static const Field balance_fields[] = {
    {FIELD("type", TEXT, Balance, type), .presence = PRESENCE_REQUIRED},
    {FIELD("created", COUNT, Balance, created)},
    {FIELD("retained", COUNT, Balance, retained)},
    {FIELD("released", COUNT, Balance, released)},
    {FIELD("rate", NUMBER, Balance, rate), .presence = PRESENCE_IF_SET},
    {FIELD("rose_late", FLAG, Balance, rose_late), .presence = PRESENCE_IF_SET},
    {0},
};
const Schema balance_schema = {balance_fields, (Constructor)balance_new};

static const Field holder_fields[] = {
    {FIELD("type", TEXT, Holder, type), .presence = PRESENCE_REQUIRED},
    {FIELD("call", TEXT, Holder, call), .presence = PRESENCE_REQUIRED},
    {FIELD("rate", NUMBER, Holder, rate)},
    {FIELD("held", COUNT, Holder, held)},
    {FIELD("through", TEXT, Holder, through), .presence = PRESENCE_IF_SET},
    {FIELD("by_library", FLAG, Holder, by_library), .presence = PRESENCE_IF_SET},
    {FIELD("frames", LIST, Holder, frames), .schema = &frame_schema},
    {0},
};
const Schema holder_schema = {holder_fields, (Constructor)holder_new};

static const Field call_growth_fields[] = {
    {FIELD("call", TEXT, CallGrowth, call), .presence = PRESENCE_REQUIRED},
    {FIELD("rate", NUMBER, CallGrowth, rate)},
    {0},
};
static const Schema call_growth_schema = {call_growth_fields, (Constructor)call_growth_new};

static const Field evidence_fields[] = {
    {FIELD("grows_in", LIST, Evidence, grows_in), .schema = &call_growth_schema},
    {FIELD("layers", TEXTS, Evidence, layers), .presence = PRESENCE_IF_SET},
    {FIELD("backlog", FLAG, Evidence, backlog), .presence = PRESENCE_IF_SET},
    {FIELD("second_loader", FLAG, Evidence, second_loader), .presence = PRESENCE_IF_SET},
    {FIELD("too_many_functions", FLAG, Evidence, too_many_functions), .presence = PRESENCE_IF_SET},
    {FIELD("uncounted_extension", TEXT, Evidence, uncounted_extension),
     .presence = PRESENCE_IF_SET},
    {FIELD("new_code", NUMBERS, Evidence, new_code), .presence = PRESENCE_IF_SET},
    {FIELD("freed_by_wait", FLAG, Evidence, freed_by_wait), .presence = PRESENCE_IF_SET},
    {0},
};
const Schema evidence_schema = {evidence_fields, (Constructor)evidence_new};

static const Field finding_fields[] = {
    {FIELD("kind", WORD, Finding, kind), .presence = PRESENCE_REQUIRED,
     .words = finding_kind_names},
    {FIELD("subject", TEXT, Finding, subject), .presence = PRESENCE_IF_SET},
    {FIELD("rate", NUMBER, Finding, rate), .presence = PRESENCE_IF_SET},
    {0},
};
const Schema finding_schema = {finding_fields, (Constructor)finding_new};
