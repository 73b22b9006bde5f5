/* getentropy, which is all that a replica asks of the system, and which Windows lacks. */
#ifndef SWARD_REPLICA_ENTROPY_H
#define SWARD_REPLICA_ENTROPY_H

#ifdef _WIN32
#include <stddef.h>

/* <stdlib.h> declares it only for a file that has asked before its first include. */
__declspec(dllimport) errno_t rand_s(unsigned *number);

static inline int getentropy(void *bytes, size_t size)
{
    unsigned number;
    for (size_t i = 0; i < size; i++) {
        if (rand_s(&number) != 0)
            return -1;
        ((unsigned char *)bytes)[i] = (unsigned char)number;
    }
    return 0;
}

#else
#include <unistd.h>
#endif

#endif
