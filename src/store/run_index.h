/* Finds and loads every run under a directory. */
#ifndef STORE_RUN_INDEX_H
#define STORE_RUN_INDEX_H

#include "model/history.h"

/* At any depth. Links are followed, and no directory is read twice. */
RunIndex store_load_index(const char *root);

#endif
