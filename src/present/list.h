/* What `list` prints. */
#ifndef PRESENT_LIST_H
#define PRESENT_LIST_H

#include "present/document/document.h"

Document *scenarios_document(const GPtrArray *scenarios); /* Scenario */
Document *drivers_document(const GPtrArray *drivers);     /* Driver */

#endif
