#ifndef TARGET_RECORDER_HASH_H
#define TARGET_RECORDER_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t mixed = (hash ^ word ^ 1) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ (mixed >> 32);
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash, (unsigned char)bytes[i]);
    return hash;
}

#endif
