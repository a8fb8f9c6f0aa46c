/* The keys of a result's sites, evidence and findings. */
#include "model/result.h"

#include <math.h>

static const Field phase_share_fields[] = {
    {FIELD("phase", TEXT, PhaseShare, phase), .presence = PRESENCE_REQUIRED},
    {FIELD("held", COUNT, PhaseShare, held)},
    {FIELD("bytes", COUNT, PhaseShare, bytes)},
    {0},
};
DEFINE_SCHEMA(PhaseShare, phase_share, 0);

static const Field curve_fields[] = {
    {FIELD("seconds", NUMBERS, SiteCurve, seconds)},
    {FIELD("iterations", NUMBERS, SiteCurve, iterations)},
    {FIELD("held", NUMBERS, SiteCurve, held)},
    {FIELD("bytes", NUMBERS, SiteCurve, bytes)},
    {0},
};
static const Schema curve_schema = {.fields = curve_fields};

static const Field site_fields[] = {
    {FIELD("type", TEXT, Site, type), .presence = PRESENCE_REQUIRED},
    {FIELD("state", WORD, Site, state), .words = site_state_names},
    {FIELD("place", WORD, Site, place), .presence = PRESENCE_IF_SET, .words = place_names},
    {FIELD("call", TEXT, Site, call)},
    {FIELD("library", TEXT, Site, library)},
    {FIELD("rate", NUMBER, Site, rate)},
    {FIELD("leaked", NUMBER, Site, leaked)},
    {FIELD("calls", COUNT, Site, calls)},
    {FIELD("held", COUNT, Site, held)},
    {FIELD("bytes", COUNT, Site, bytes)},
    {FIELD("unused", COUNT, Site, unused)},
    {FIELD("left", COUNT, Site, left)},
    {FIELD("stacks", COUNT, Site, stacks)},
    {FIELD("proof", WORD, Site, proof), .presence = PRESENCE_IF_SET, .words = proof_names},
    {FIELD("fate", WORD, Site, fate), .presence = PRESENCE_IF_SET, .words = fate_names},
    {FIELD("in_phase", FLAG, Site, in_phase), .presence = PRESENCE_IF_SET},
    {FIELD("is_rest", FLAG, Site, is_rest), .presence = PRESENCE_IF_SET},
    {FIELD("left_bytes", COUNT, Site, left_bytes), .presence = PRESENCE_IF_SET},
    {FIELD("unused_rounds", COUNT, Site, unused_rounds), .presence = PRESENCE_IF_SET},
    {FIELD("lost_bytes", COUNT, Site, lost_bytes), .presence = PRESENCE_IF_SET},
    {FIELD("unreferenced", COUNT, Site, roots), .presence = PRESENCE_IF_SET},
    {FIELD("owned_bytes", COUNT, Site, owned_bytes), .presence = PRESENCE_IF_SET},
    {FIELD("lost_late", COUNT, Site, lost_late), .presence = PRESENCE_IF_SET},
    {FIELD("steps_up", COUNT, Site, steps_up), .presence = PRESENCE_IF_SET},
    {FIELD("steps_down", COUNT, Site, steps_down), .presence = PRESENCE_IF_SET},
    {FIELD("rounds", COUNT, Site, retired.rounds), .presence = PRESENCE_IF_SET},
    {FIELD("longest_life", COUNT, Site, retired.longest_life), .presence = PRESENCE_IF_SET},
    {FIELD("longest_reach", COUNT, Site, retired.longest_reach), .presence = PRESENCE_IF_SET},
    {FIELD("revisited", COUNT, Site, retired.revisited), .presence = PRESENCE_IF_SET},
    {FIELD("shared", COUNT, Site, retired.shared), .presence = PRESENCE_IF_SET},
    {FIELD("distinct", COUNT, Site, retired.distinct), .presence = PRESENCE_IF_SET},
    {FIELD("late", FLAG, Site, retired.late), .presence = PRESENCE_IF_SET},
    {FIELD("handed_over", FLAG, Site, handed_over), .presence = PRESENCE_IF_SET},
    {FIELD("phases", LIST, Site, phases), .presence = PRESENCE_IF_SET,
     .schema = &phase_share_schema},
    {FIELD("frames", LIST, Site, frames), .schema = &frame_schema},
    {FIELD("retained_at", LIST, Site, retained_at), .presence = PRESENCE_IF_SET,
     .schema = &frame_schema},
    {FIELD("curve", EMBEDDED, Site, curve), .schema = &curve_schema},
    {0},
};
DEFINE_SCHEMA(Site, site, 0);

static const Field balance_fields[] = {
    {FIELD("type", TEXT, Balance, type), .presence = PRESENCE_REQUIRED},
    {FIELD("created", COUNT, Balance, created)},
    {FIELD("retained", COUNT, Balance, retained)},
    {FIELD("released", COUNT, Balance, released)},
    {FIELD("rate", NUMBER, Balance, rate), .presence = PRESENCE_IF_SET},
    {FIELD("rose_late", FLAG, Balance, rose_late), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Balance, balance, .rate = NAN);

static const Field kept_references_fields[] = {
    {FIELD("type", TEXT, KeptReferences, type), .presence = PRESENCE_REQUIRED},
    {FIELD("call", TEXT, KeptReferences, call), .presence = PRESENCE_REQUIRED},
    {FIELD("rate", NUMBER, KeptReferences, rate)},
    {FIELD("held", COUNT, KeptReferences, held)},
    {FIELD("through", TEXT, KeptReferences, through), .presence = PRESENCE_IF_SET},
    {FIELD("by_library", FLAG, KeptReferences, by_library), .presence = PRESENCE_IF_SET},
    {FIELD("frames", LIST, KeptReferences, frames), .schema = &frame_schema},
    {0},
};
DEFINE_SCHEMA(KeptReferences, kept_references, 0);

static const Field misuse_fields[] = {
    {FIELD("kind", WORD, Misuse, kind), .presence = PRESENCE_REQUIRED, .words = misuse_kind_names},
    {FIELD("type", TEXT, Misuse, type), .presence = PRESENCE_REQUIRED},
    {FIELD("call", TEXT, Misuse, call), .presence = PRESENCE_REQUIRED},
    {FIELD("count", COUNT, Misuse, count)},
    {FIELD("frames", LIST, Misuse, frames), .schema = &frame_schema},
    {FIELD("released_at", LIST, Misuse, released_at), .schema = &frame_schema},
    {0},
};
DEFINE_SCHEMA(Misuse, misuse, 0);

static const Field call_growth_fields[] = {
    {FIELD("call", TEXT, CallGrowth, call), .presence = PRESENCE_REQUIRED},
    {FIELD("rate", NUMBER, CallGrowth, rate)},
    {0},
};
DEFINE_SCHEMA(CallGrowth, call_growth, 0);

static const Field holding_fields[] = {
    {FIELD("name", TEXT, Holding, name), .presence = PRESENCE_REQUIRED},
    {FIELD("levels", NUMBERS, Holding, levels), .presence = PRESENCE_IF_SET},
    {FIELD("left", COUNT, Holding, left)},
    {0},
};
DEFINE_SCHEMA(Holding, holding, 0);

static const Field evidence_fields[] = {
    {FIELD("grows_in", LIST, Evidence, grows_in), .schema = &call_growth_schema},
    {FIELD("layers", TEXTS, Evidence, layers), .presence = PRESENCE_IF_SET},
    {FIELD("backlog", FLAG, Evidence, backlog), .presence = PRESENCE_IF_SET},
    {FIELD("second_loader", FLAG, Evidence, second_loader), .presence = PRESENCE_IF_SET},
    {FIELD("too_many_functions", FLAG, Evidence, too_many_functions), .presence = PRESENCE_IF_SET},
    {FIELD("uncounted_extension", TEXT, Evidence, uncounted_extension),
     .presence = PRESENCE_IF_SET},
    {FIELD("too_many_references", FLAG, Evidence, too_many_references),
     .presence = PRESENCE_IF_SET},
    {FIELD("loop_end", NUMBER, Evidence, loop_end), .presence = PRESENCE_IF_SET},
    {FIELD("iterations", NUMBERS, Evidence, iterations), .presence = PRESENCE_IF_SET},
    {FIELD("holdings", LIST, Evidence, holdings), .presence = PRESENCE_IF_SET,
     .schema = &holding_schema},
    {FIELD("ended", FLAG, Evidence, ended), .presence = PRESENCE_IF_SET},
    {FIELD("searched", FLAG, Evidence, searched), .presence = PRESENCE_IF_SET},
    {FIELD("new_code", NUMBERS, Evidence, retired.new_code), .presence = PRESENCE_IF_SET},
    {FIELD("freed_by_wait", FLAG, Evidence, retired.freed_by_wait), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Evidence, evidence, .loop_end = NAN);

static const Field finding_fields[] = {
    {FIELD("kind", WORD, Finding, kind), .presence = PRESENCE_REQUIRED,
     .words = finding_kind_names},
    {FIELD("subject", TEXT, Finding, subject), .presence = PRESENCE_IF_SET},
    {FIELD("rate", NUMBER, Finding, rate), .presence = PRESENCE_IF_SET},
    {FIELD("bytes", NUMBER, Finding, bytes), .presence = PRESENCE_IF_SET},
    {0},
};
DEFINE_SCHEMA(Finding, finding, .rate = NAN, .bytes = NAN);
