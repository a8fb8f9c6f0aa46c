#include "collect/stacks/profile.h"
#include "fuzz/fuzz.h"

#include <math.h>

/* The input is the later of two dumps, so that its stacks count as growing. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    Profile *later = profile_parse(text, 20, NULL);
    if (!later)
        return 0;
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_ptr_array_add(profiles, profile_parse("heap_v2/1\n\nMAPPED_LIBRARIES:\n", 10, NULL));
    g_ptr_array_add(profiles, later);
    g_autoptr(GPtrArray) growing = profiles_growing(profiles);
    for (guint i = 0; i < growing->len; i++) {
        const GrowingStack *stack = growing->pdata[i];
        g_assert(isfinite(stack->rate) && stack->rate > 0);
    }
    return 0;
}
