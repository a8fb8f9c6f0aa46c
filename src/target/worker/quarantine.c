#include "target/worker/quarantine.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* As a pointer the poison is invalid, so most reads of a freed block crash by themselves. */
enum { POISON = 0x5a, MOST_HELD_BLOCKS = 1 << 18, MOST_HELD_BYTES = 1 << 28 };

static struct {
    bool open;
    size_t count, bytes;
    unsigned char *blocks[MOST_HELD_BLOCKS];
    char damage[128];
} held;
static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;

void quarantine_begin(void)
{
    held.damage[0] = '\0';
    __atomic_store_n(&held.open, true, __ATOMIC_RELEASE);
}

static bool is_held(const unsigned char *block)
{
    for (size_t i = 0; block[0] == POISON && i < held.count; i++)
        if (held.blocks[i] == block)
            return true;
    return false;
}

bool quarantine_hold(void *block)
{
    if (!block || !__atomic_load_n(&held.open, __ATOMIC_ACQUIRE))
        return false;
    pthread_mutex_lock(&held_lock);
    const size_t size = malloc_usable_size(block);
    bool holding = is_held((unsigned char *)block);
    if (holding) {
        snprintf(held.damage, sizeof held.damage, "a block of %zu bytes was freed twice", size);
    } else if (held.open && held.count < MOST_HELD_BLOCKS && held.bytes + size <= MOST_HELD_BYTES) {
        held.blocks[held.count++] = (unsigned char *)memset(block, POISON, size);
        held.bytes += size;
        holding = true;
    }
    pthread_mutex_unlock(&held_lock);
    return holding;
}

static void check_poison(unsigned char *block)
{
    const size_t size = malloc_usable_size(block);
    size_t at = 0;
    while (at < size && block[at] == POISON)
        at++;
    if (at < size && !held.damage[0])
        snprintf(held.damage, sizeof held.damage,
                 "a freed block of %zu bytes was written to, at offset %zu", size, at);
}

const char *quarantine_end(void (*really_free)(void *))
{
    const struct timespec grace = {0, 2000000}; /* for the driver's threads to finish releasing */
    nanosleep(&grace, NULL);
    pthread_mutex_lock(&held_lock);
    __atomic_store_n(&held.open, false, __ATOMIC_RELEASE);
    for (size_t i = 0; i < held.count; i++) {
        check_poison(held.blocks[i]);
        really_free(held.blocks[i]);
    }
    held.count = held.bytes = 0;
    pthread_mutex_unlock(&held_lock);
    return held.damage[0] ? held.damage : NULL;
}
