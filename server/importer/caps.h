/* The limits that the process puts on itself before it reads a stranger's file. */
#ifndef SWARD_IMPORTER_CAPS_H
#define SWARD_IMPORTER_CAPS_H

#include "importer/request.h"

/* Caps address space and processor time as the request says, and forbids core dumps. From then on, running
 * out of time or crashing in a decoder prints an error as any other failure does, and exits with 1. */
sward_status caps_apply(const import_request *request, sward_error *error);

#endif
