#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

void buffer_free(buffer *buffer)
{
    free(buffer->data);
    memset(buffer, 0, sizeof *buffer);
}

void buffer_clear(buffer *buffer)
{
    buffer->size = 0;
    buffer->failed = false;
}

static bool grow(buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4)
        return false;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : 256;
    if (capacity < buffer->size + more)
        capacity = buffer->size + more;
    uint8_t *data = realloc(buffer->data, capacity);
    if (!data)
        return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

uint8_t *buffer_extend(buffer *buffer, size_t size)
{
    const bool fits = buffer->data && size <= buffer->capacity - buffer->size;
    if (buffer->failed || (!fits && !grow(buffer, size))) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void put_bytes(buffer *out, const void *bytes, size_t size)
{
    uint8_t *room = buffer_extend(out, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void put_u8(buffer *out, uint8_t value)
{
    put_bytes(out, &value, sizeof value);
}

void put_u16(buffer *out, uint16_t value)
{
    put_bytes(out, &value, sizeof value);
}

void put_u32(buffer *out, uint32_t value)
{
    put_bytes(out, &value, sizeof value);
}

void put_u64(buffer *out, uint64_t value)
{
    put_bytes(out, &value, sizeof value);
}

void put_f64(buffer *out, double value)
{
    put_bytes(out, &value, sizeof value);
}

void put_varint(buffer *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_u8(out, (uint8_t)(value | 0x80));
    put_u8(out, (uint8_t)value);
}

void put_text(buffer *out, const char *text)
{
    const size_t length = strlen(text);
    put_varint(out, (uint32_t)length);
    put_bytes(out, text, length);
}

size_t section_open(buffer *out)
{
    put_u32(out, 0);
    return out->size;
}

void section_close(buffer *out, size_t opened_at)
{
    const uint32_t length = (uint32_t)(out->size - opened_at);
    if (!out->failed)
        memcpy(out->data + opened_at - sizeof length, &length, sizeof length);
}

span take_bytes(reader *in, size_t size)
{
    if (in->failed || size > in->left) {
        *in = (reader){.failed = true};
        return (span){0};
    }
    const span taken = {in->at, size};
    if (size) {
        in->at += size;
        in->left -= size;
    }
    return taken;
}

span take_rest(reader *in)
{
    return take_bytes(in, in->left);
}

span take_section(reader *in)
{
    return take_bytes(in, take_u32(in));
}

static uint64_t take_integer(reader *in, size_t size)
{
    uint64_t value = 0;
    const span bytes = take_bytes(in, size);
    if (bytes.data)
        memcpy(&value, bytes.data, size);
    return value;
}

uint8_t take_u8(reader *in)
{
    return (uint8_t)take_integer(in, 1);
}

uint16_t take_u16(reader *in)
{
    return (uint16_t)take_integer(in, 2);
}

uint32_t take_u32(reader *in)
{
    return (uint32_t)take_integer(in, 4);
}

uint64_t take_u64(reader *in)
{
    return take_integer(in, 8);
}

double take_f64(reader *in)
{
    const uint64_t bits = take_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t take_varint(reader *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
        const uint8_t byte = take_u8(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80 && value <= UINT32_MAX)
            return (uint32_t)value;
    }
    *in = (reader){.failed = true};
    return 0;
}

void take_text(reader *in, char *text, size_t capacity)
{
    const span bytes = take_bytes(in, take_varint(in));
    text[0] = '\0';
    if (bytes.size == 0)
        return;
    if (bytes.size >= capacity || memchr(bytes.data, 0, bytes.size)) {
        *in = (reader){.failed = true};
        return;
    }
    memcpy(text, bytes.data, bytes.size);
    text[bytes.size] = '\0';
}
