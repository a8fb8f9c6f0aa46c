/* The record's table of references, which objects.c keeps up to date. An object is its first
 * reference. One thread at a time. */
#ifndef TARGET_RECORDER_REFERENCES_H
#define TARGET_RECORDER_REFERENCES_H

#include "target/recorder/recorder.h"

/* False without a record, or where memory is lacking. */
bool references_open(Record *record);
/* The index of the site with this stack, which it adds where it is new. Those of releases are given
 * only half of the room. */
uint32_t references_site(uint64_t stack, CallId call, ObjectType type);

/* `made` has its site and its handle, and describes the object where that is new. */
void reference_take(Reference made);
void reference_release(Reference *object, const void *caller);

/* Each may return NULL. */
Reference *object_find(uintptr_t handle);
Reference *object_parent(const Reference *object);

/* Marks it as used, with its parent and all that it links to. It may be NULL. */
void object_use(Reference *object, CallId call);
/* A link replaces the one for the same argument. `used` may be NULL. */
void object_link(Reference *user, uint32_t argument, const Reference *used);
/* A kernel's clone has the same arguments, and a command buffer has each object once. */
void object_copy_links(Reference *to, const Reference *from, bool are_arguments);

/* The site of the last release of an argument of this kernel, or NO_SITE. */
uint32_t object_released_argument(const Reference *kernel);

/* A Checkpoint's holdings_key. */
uint64_t references_key(void);
/* Logs the level of each site that has changed. Returns whether there is a new one. */
bool references_log(void);

/* misuse.c: the handles that are released for good. */

enum { NO_SITE = OBJECT_SITES };

void misuse_open(Record *record);
void misuse_remember(const Reference *object, uint32_t site);
void misuse_forget(uintptr_t handle);
/* Any word may be given. */
void misuse_lend(uintptr_t handle);
/* The site of the handle's last release, where it is a misuse to give it to a call, or else
 * NO_SITE. OBJECT_NONE stands for a kernel's argument. `number` is the object's, or 0 for any. */
uint32_t misuse_find(uintptr_t handle, ObjectType type, MisuseKind kind, uint64_t number);

#endif
