/* The references that the program holds, by object. One thread at a time; never allocates. */
#ifndef TARGET_PRELOAD_REFERENCES_H
#define TARGET_PRELOAD_REFERENCES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* Of its object. */
    const void *handle;
    const void *parent; /* what it was made from, which is in use as long as it is */
    uint32_t content;   /* a hash of a program's or a kernel's code */
    uint32_t name;      /* a hash of a kernel's name */

    uint64_t bytes;   /* with the object's first reference */
    uint64_t serial;  /* its site's count of calls, once it had been taken */
    uint64_t used_at; /* that count at its latest use, or 0 */
    uint16_t site;
    uint16_t phase_stock; /* one more than the index, or 0 */
    uint8_t beneath;      /* how many older references the object has, up to UINT8_MAX */
    bool revisited;
    bool distinct;

    uint32_t next;  /* in its bucket */
    uint32_t older; /* of the same object */
} Reference;

/* Forgets all. False where memory is lacking. */
bool references_open(void);

/* A new one, which has its object's fields where the object has another. NULL where there is no
 * room. */
Reference *references_push(const void *handle);
/* Takes the object's newest. False where it has none. */
bool references_pop(const void *handle, Reference *taken);

/* Each may return NULL. */
Reference *references_newest(const void *handle);
Reference *references_older(const Reference *reference);

#endif
