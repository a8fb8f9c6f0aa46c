/* Runs that an older clleak stored. This is the only code that reads facts out of sentences. */
#ifndef STORE_UPGRADE_H
#define STORE_UPGRADE_H

#include "model/result.h"

/* Fills in the fields that the result lacks and that its older ones imply. */
void upgrade_result(Result *result);

#endif
