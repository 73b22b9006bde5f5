#include "model/field.h"

#include "base/text.h"

#include <string.h>

const field *field_find(const field *fields, const char *name)
{
    for (; fields->name; fields++)
        if (strcmp(fields->name, name) == 0)
            return fields;
    return NULL;
}

field_value field_get(const field *field, const void *owner)
{
    const void *member = (const char *)owner + field->offset;
    field_value value = {0};
    for (unsigned i = 0; i < field->count; i++) {
        switch (field->type) {
        case FIELD_NUMBER:
            value.numbers[i] = ((const double *)member)[i];
            break;
        case FIELD_INTEGER:
            value.numbers[i] = (double)((const int64_t *)member)[i];
            break;
        case FIELD_SWITCH:
            value.numbers[i] = *(const bool *)member;
            break;
        case FIELD_CHOICE:
            value.numbers[i] = *(const uint32_t *)member;
            break;
        }
    }
    return value;
}

static void store(const field *field, void *owner, field_value value)
{
    void *member = (char *)owner + field->offset;
    for (unsigned i = 0; i < field->count; i++) {
        switch (field->type) {
        case FIELD_NUMBER:
            /* One spelling each for none and zero, so that equal values have equal bytes. */
            ((double *)member)[i] = is_none(value.numbers[0]) ? FIELD_NONE : value.numbers[i] + 0.0;
            break;
        case FIELD_INTEGER:
            ((int64_t *)member)[i] = (int64_t)value.numbers[i];
            break;
        case FIELD_SWITCH:
            *(bool *)member = value.numbers[i] != 0;
            break;
        case FIELD_CHOICE:
            *(uint32_t *)member = (uint32_t)value.numbers[i];
            break;
        }
    }
}

sward_status field_check(const field *field, field_value value, sward_error *error)
{
    const bool unset = (field->flags & FIELD_OPTIONAL) && is_none(value.numbers[0]);
    for (unsigned i = 0; i < field->count && !unset; i++) {
        const double number = value.numbers[i];
        if (!(number >= field->low && number <= field->high))
            return failure(error, SWARD_INVALID, "%s must be from %.10g to %.10g, not %.10g", field->name,
                           field->low, field->high, number);
        if (field->type != FIELD_NUMBER && number != (double)(int64_t)number)
            return failure(error, SWARD_INVALID, "%s must be a whole number, not %.10g", field->name, number);
    }
    return SWARD_OK;
}

sward_status field_set(const field *field, void *owner, field_value value, sward_error *error)
{
    TRY(field_check(field, value, error));
    store(field, owner, value);
    return SWARD_OK;
}

void fields_set_initial(const field *fields, void *owner)
{
    for (; fields->name; fields++)
        store(fields, owner, fields->initial);
}

static bool values_equal(field_value a, field_value b)
{
    return (is_none(a.numbers[0]) && is_none(b.numbers[0])) || memcmp(&a, &b, sizeof a) == 0;
}

bool field_is_initial(const field *field, const void *owner)
{
    return values_equal(field_get(field, owner), field->initial);
}

bool fields_differ(const field *fields, unsigned flags, const void *a, const void *b)
{
    for (; fields->name; fields++)
        if ((fields->flags & flags) && !values_equal(field_get(fields, a), field_get(fields, b)))
            return true;
    return false;
}

void put_assignment(buffer *out, const field *field, field_value value)
{
    put_text(out, field->name);
    put_u8(out, (uint8_t)field->count);
    for (unsigned i = 0; i < field->count; i++)
        put_f64(out, value.numbers[i]);
}

void put_assignments(buffer *out, const field *fields, unsigned flags, const void *before, const void *after)
{
    for (; fields->name; fields++) {
        const field_value value = field_get(fields, after);
        const bool selected = flags == 0 || (fields->flags & flags);
        if (selected && !values_equal(before ? field_get(fields, before) : fields->initial, value))
            put_assignment(out, fields, value);
    }
}

sward_status take_assignments(reader *in, const field *fields, void *owner, sward_error *error)
{
    while (in->left > 0) {
        char name[NAME_SIZE];
        take_text(in, name, sizeof name);
        const unsigned count = take_u8(in);
        reader numbers = reader_of(take_bytes(in, count * sizeof(double)));
        const field *field = field_find(fields, name);
        if (in->failed || (field && field->count != count))
            return failure(error, SWARD_MALFORMED, "the setting \"%s\" is cut short or has the wrong length",
                           name);
        if (!field)
            continue;
        field_value value = {0};
        for (unsigned i = 0; i < count; i++)
            value.numbers[i] = take_f64(&numbers);
        TRY(field_set(field, owner, value, error));
    }
    return SWARD_OK;
}
