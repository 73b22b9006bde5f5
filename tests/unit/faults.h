/* Making the Nth write, sync or allocation fail, on whichever thread it happens. */
#ifndef SWARD_TESTS_UNIT_FAULTS_H
#define SWARD_TESTS_UNIT_FAULTS_H

#include <stdbool.h>

typedef enum fault {
    FAULT_WRITE,     /* or sync, or truncation, through SQLite's VFS */
    FAULT_DISK_FULL, /* the same, and all that follow it */
    FAULT_ALLOCATION /* by sward or by SQLite */
} fault;

/* Before SQLite is first used. */
void faults_install(void);

/* The `nth` from now, counting from 1. */
void fault_arm(fault kind, long nth);
bool fault_has_struck(void);
void fault_disarm(void);

#endif
