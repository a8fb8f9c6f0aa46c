/* The record's table of references, which objects.c keeps up to date. An object is its first
 * reference. One thread at a time. */
#ifndef TARGET_RECORDER_REFERENCES_H
#define TARGET_RECORDER_REFERENCES_H

#include "target/recorder/recorder.h"

/* False without a record, or where memory is lacking. */
bool references_open(Record *record);
/* The index of the site with this stack, which it adds where it is new. */
uint32_t references_site(uint64_t stack, CallId call, ObjectType type);

/* `made` has its site and its handle, and describes the object where that is new. */
void reference_take(Reference made);
void reference_release(Reference *object);

/* Each may return NULL. */
Reference *object_find(uintptr_t handle);
Reference *object_parent(const Reference *object);

/* Marks it as used, with its parent and all that it links to. It may be NULL. */
void object_use(Reference *object);
/* A link replaces the one for the same argument. `used` may be NULL. */
void object_link(Reference *user, uint32_t argument, const Reference *used);
/* A kernel's clone has the same arguments, and a command buffer has each object once. */
void object_copy_links(Reference *to, const Reference *from, bool are_arguments);

/* A Checkpoint's holdings_key. */
uint64_t references_key(void);
/* Logs the level of each site that has changed. Returns whether there is a new one. */
bool references_log(void);

#endif
