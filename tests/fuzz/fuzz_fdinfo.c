#include "fuzz/fuzz.h"
#include "protocol/metric.h"
#include "target/probe/device_sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    const DrmClient client = drm_parse_fdinfo(text);
    g_assert(client.bytes == NOT_SAMPLED || (client.bytes >= 0 && client.key[0]));
    return 0;
}
