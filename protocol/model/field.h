/* Fields: the named settings of surfaces, species and volumes.
 *
 * One table for each kind drives its defaults, checking, encoding, JSON, help and fingerprints. */
#ifndef SWARD_MODEL_FIELD_H
#define SWARD_MODEL_FIELD_H

#include "base/bytes.h"
#include "base/error.h"

#define FIELD_MAX_NUMBERS 3

/* What an optional number holds while it is not set. */
#define FIELD_NONE __builtin_nan("")

typedef enum field_type {
    FIELD_NUMBER,  /* double[count] */
    FIELD_INTEGER, /* int64_t[count] */
    FIELD_SWITCH,  /* bool */
    FIELD_CHOICE   /* uint32_t, an index into `choices` */
} field_type;

enum field_flag {
    /* Which fingerprints the field belongs to. The first two can change blades. */
    FIELD_SHAPES_TERRAIN = 1 << 0,
    FIELD_PLACES = 1 << 1,
    FIELD_RENDERS = 1 << 2,

    FIELD_OPTIONAL = 1 << 3,     /* may be FIELD_NONE */
    FIELD_INTERNAL = 1 << 4,     /* kept by sward, not set by users */
    FIELD_NAMES_PRESET = 1 << 5, /* an id, which users know by the name of its preset */

    /* A surface of the other kind leaves it at its initial value. */
    FIELD_OF_TERRAINS = 1 << 6,
    FIELD_OF_SECTORS = 1 << 7,

    FIELD_UNIFORM = 1 << 8 /* users may give one number for all */
};

/* Any field's value, as numbers. Those past its count are 0. */
typedef struct field_value {
    double numbers[FIELD_MAX_NUMBERS];
} field_value;

/* A table of these ends with a NULL name. */
typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    unsigned count;
    unsigned flags;
    double low, high;
    field_value initial; /* stored levels and fingerprints leave it out, so it can never change */
    const char *help;
    const char *const *choices;
} field;

static inline bool is_none(double number)
{
    return __builtin_isnan(number);
}

/* NULL if there is none. */
const field *field_find(const field *fields, const char *name);

sward_status field_check(const field *field, field_value value, sward_error *error);

/* In these, `owner` is the struct that the table's offsets count from. */
field_value field_get(const field *field, const void *owner);
sward_status field_set(const field *field, void *owner, field_value value, sward_error *error);
void fields_set_initial(const field *fields, void *owner);

bool field_is_initial(const field *field, const void *owner);

/* Whether any field with one of `flags` differs. */
bool fields_differ(const field *fields, unsigned flags, const void *a, const void *b);

/* An assignment is the field's name, a u8 count, and that many f64. */
void put_assignment(buffer *out, const field *field, field_value value);

/* Appends assignments that take `before` to `after`. A NULL `before` has the initial values, so a field
 * that is added later changes no encoding or fingerprint until it is used. Nonzero `flags` selects fields. */
void put_assignments(buffer *out, const field *fields, unsigned flags, const void *before, const void *after);

/* Reads assignments to the end. Those to unknown fields, from a later version, are skipped. */
sward_status take_assignments(reader *in, const field *fields, void *owner, sward_error *error);

#endif
