/* Keeps the record's account of each stack that takes references. One thread at a time. */
#ifndef TARGET_PRELOAD_OBJECT_SITES_H
#define TARGET_PRELOAD_OBJECT_SITES_H

#include "common/record.h"
#include "target/layer/observer.h"
#include "target/preload/references.h"

void object_sites_open(Record *record);

/* The site of this stack. Sets `is_new` where its stack has yet to be logged. */
uint16_t object_site_find(uint64_t stack, const Call *call, ObjectType type, bool *is_new);

/* For a reference that has its site and its bytes. */
void object_site_take(Reference *reference, uint32_t phase);
void object_site_release(const Reference *reference);
void object_site_use(Reference *reference);

/* Counts the object as distinct, unless its site has made one of the same content. */
void object_site_note_content(Reference *reference);

/* Logs the level of each site that has changed. */
void object_sites_log(void);

/* Whether this hash is given for the first time. It errs towards false once it has seen many. */
bool object_sites_first_sight(uint64_t hash);

#endif
