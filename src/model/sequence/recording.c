#include "model/sequence/sequence.h"

Recording *recording_new(void)
{
    const RecordedObject given[FIRST_HANDLE] = {{.type = OBJECT_NONE},
                                                {OBJECT_PLATFORM, .gone_at = G_MAXUINT},
                                                {OBJECT_DEVICE, .gone_at = G_MAXUINT}};
    Recording *recording = g_new0(Recording, 1);
    recording->calls = sequence_new();
    recording->results = g_array_new(FALSE, TRUE, sizeof(guint));
    recording->objects =
        g_array_append_vals(g_array_new(FALSE, TRUE, sizeof *given), given, FIRST_HANDLE);
    return recording;
}

void recording_free(Recording *recording)
{
    sequence_free(recording->calls);
    g_array_unref(recording->results);
    g_array_unref(recording->objects);
    g_free(recording);
}
