#include "model/evidence.h"

const char *const finding_kind_names[] = {
#define ROW(kind, word, tells) word,
#include "model/findings.def"
#undef ROW
    NULL,
};

const FindingTells finding_tells[] = {
#define ROW(kind, word, tells) tells,
#include "model/findings.def"
#undef ROW
};

double balance_outstanding(const Balance *balance)
{
    return (double)balance->created + (double)balance->retained - (double)balance->released;
}

const char *const misuse_kind_names[] = {"released-twice", "used-after-release", NULL};

const char *holding_name(size_t id)
{
    static const char *const others[] = {"bytes",    "used",        "built",
                                         "commands", "user_events", "callbacks"};
    return id < OBJECT_TYPES ? object_type_names[id] : others[id - OBJECT_TYPES];
}

bool evidence_is_complete(const Evidence *evidence)
{
    return !evidence->second_loader && !evidence->too_many_functions &&
           !evidence->too_many_references && !evidence->uncounted_extension;
}

const Holding *evidence_holding(const Evidence *evidence, size_t id)
{
    return FIND_BY(evidence->holdings, Holding, name, holding_name(id));
}
