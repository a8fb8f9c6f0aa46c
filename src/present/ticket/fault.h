/* Whose fault a result is, as far as its evidence goes. */
#ifndef PRESENT_TICKET_FAULT_H
#define PRESENT_TICKET_FAULT_H

#include "model/run.h"

typedef enum {
    FAULT_NONE,
    FAULT_DRIVER,
    FAULT_LOADER,
    FAULT_CALLER, /* the scenario, or the watched application */
    FAULT_BOTH,   /* the caller and the driver */
    FAULT_UNKNOWN,
} Fault;

Fault fault_of(const Run *run, const Result *result);

#endif
