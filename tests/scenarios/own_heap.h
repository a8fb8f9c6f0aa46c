/* Tells what a thread allocates for itself from what a driver allocates inside its calls. */
#ifndef SCENARIOS_OWN_HEAP_H
#define SCENARIOS_OWN_HEAP_H

#include <stdint.h>

/* Bytes that this thread has allocated, less those it has freed, outside OpenCL calls. Needs the
 * counting layer. */
int64_t own_heap(void);

/* Those that the scenario has taken and not given back, by ObjectType. */
extern _Atomic int64_t own_references[];

#endif
