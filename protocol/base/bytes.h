/* Writing and reading little-endian bytes, field by field.
 *
 * Both sides remember a failure and then do nothing, so a run of calls needs one check at its end. */
#ifndef SWARD_BASE_BYTES_H
#define SWARD_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "samples and records are hashed as they lie in memory");

/* Bytes that somebody else owns. */
typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

/* Growing bytes. Zeroed is empty. */
typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed; /* memory ran out */
} buffer;

void buffer_free(buffer *buffer);

/* Empties the buffer and forgets a failure, but keeps the memory. */
void buffer_clear(buffer *buffer);

/* Appends `size` bytes for the caller to fill; NULL on failure. */
uint8_t *buffer_extend(buffer *buffer, size_t size);

static inline span buffer_span(const buffer *buffer)
{
    return (span){buffer->data, buffer->size};
}

void put_bytes(buffer *out, const void *bytes, size_t size);
void put_u8(buffer *out, uint8_t value);
void put_u16(buffer *out, uint16_t value);
void put_u32(buffer *out, uint32_t value);
void put_u64(buffer *out, uint64_t value);
void put_f64(buffer *out, double value);

/* Seven bits to a byte, low bits first. */
void put_varint(buffer *out, uint32_t value);

/* A varint length, then the bytes. */
void put_text(buffer *out, const char *text);

/* A section is a u32 length and then that many bytes. Pass what section_open returns to section_close. */
size_t section_open(buffer *out);
void section_close(buffer *out, size_t opened_at);

typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool failed; /* something was cut short; all later reads give zeros */
} reader;

static inline reader reader_of(span bytes)
{
    return (reader){bytes.data, bytes.size, false};
}

/* Whether everything was read, and no more. */
static inline bool reader_finished(const reader *in)
{
    return !in->failed && in->left == 0;
}

span take_bytes(reader *in, size_t size);
span take_rest(reader *in);
span take_section(reader *in);
uint8_t take_u8(reader *in);
uint16_t take_u16(reader *in);
uint32_t take_u32(reader *in);
uint64_t take_u64(reader *in);
double take_f64(reader *in);
uint32_t take_varint(reader *in);

/* Always terminates `text`. Fails if the text does not fit or holds a zero byte. */
void take_text(reader *in, char *text, size_t capacity);

#endif
