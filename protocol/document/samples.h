#ifndef SWARD_DOCUMENT_SAMPLES_H
#define SWARD_DOCUMENT_SAMPLES_H

/* What becomes of the samples of a level that is being read. Fingerprints need only the names of tiles. */
typedef enum sample_care {
    SAMPLES_KEPT,    /* checked, and in memory */
    SAMPLES_CHECKED, /* checked, and dropped */
    SAMPLES_NAMED    /* taken on trust, and read only where their names depend on it */
} sample_care;

#endif
