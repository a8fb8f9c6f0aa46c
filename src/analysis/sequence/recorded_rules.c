/* For a real program's steps, which were legal as it made them: what shrinking must not break. */
#include "analysis/sequence/sequence.h"

void state_note_setting(SequenceState *state, const CallStep *step, Value value)
{
    const KernelSetting new = {(Handle)step->arguments[0].number,
                               value.kind == VALUE_HANDLE ? (Handle)value.number : NO_HANDLE,
                               step->arguments[1].number, state->stage};
    for (guint i = state->settings->len; i-- > 0;) {
        const KernelSetting *old = &g_array_index(state->settings, KernelSetting, i);
        if (old->kernel == new.kernel && old->index == new.index)
            g_array_remove_index_fast(state->settings, i);
    }
    g_array_append_val(state->settings, new);
}

static Legality check_settings(const SequenceState *state, const CallStep *step)
{
    const bool sets = call_sets_argument(step->call);
    const bool launches = state_argument(state, step, 1)->type == OBJECT_KERNEL;
    const bool uses = launches || step->call == CALL_clCloneKernel;
    const uint64_t kernel = step->arguments[launches ? 1 : 0].number;
    for (guint i = 0; (sets || uses) && i < state->settings->len; i++) {
        const KernelSetting *setting = &g_array_index(state->settings, KernelSetting, i);
        if (setting->kernel != kernel)
            continue;
        /* The second iteration would begin with what the first has set, and perhaps released. */
        if (sets && setting->index == step->arguments[1].number && setting->stage != state->stage)
            return STEP_FORBIDDEN;
        if (uses && setting->object && state_object(state, setting->object)->references == 0)
            return STEP_FORBIDDEN;
    }
    return STEP_LEGAL;
}

Legality recorded_legality(const SequenceState *state, const CallStep *step)
{
    for (size_t i = 0; signatures[step->call].parameters[i].kind; i++)
        if (memory_overruns(state, step, i))
            return STEP_FORBIDDEN;
    return check_settings(state, step);
}
