/* Attachments: immutable bytes that are too many for a field, such as a road's points or a preset's mix.
 *
 * What is too much for an attachment too, such as a mesh, is cut into pages. A page is an ordinary tile, so
 * it is stored, evicted, sent and shared by its hash, and the attachment is only the list of them:
 *
 *     u64 size of the content, then the hash of each page; the last page is padded with zeros */
#ifndef SWARD_MODEL_ATTACHMENT_H
#define SWARD_MODEL_ATTACHMENT_H

#include "base/bytes.h"
#include "model/tile.h"

#define ATTACHMENT_MAX_BYTES (1 << 21)
#define PAGE_BYTES TILE_MAX_BYTES

typedef struct attachment {
    size_t references, size;
    hash128 hash;

    /* Of a list of pages, once they have been found in a pool. */
    size_t content_size, page_count;
    tile **pages;

    _Alignas(double) uint8_t bytes[];
} attachment;

/* With a copy of `bytes`. NULL if memory ran out. */
attachment *attachment_new(span bytes);

/* Both accept NULL. */
void attachment_release(attachment *attachment);

static inline span attachment_span(const attachment *attachment)
{
    return attachment ? (span){attachment->bytes, attachment->size} : (span){0};
}

static inline size_t pages_for(size_t content_size)
{
    return (content_size + PAGE_BYTES - 1) / PAGE_BYTES;
}

/* Makes an attachment of a list of pages, which are in `pool` or in storage. */
sward_status pages_find(tile_pool *pool, span list, attachment **found, sward_error *error);

/* Cuts content, which must not be empty, into pages in `pool`. */
sward_status pages_cut(tile_pool *pool, span content, attachment **cut, sward_error *error);

/* Copies out part of the content, which must have it. False if any page is evicted; all such are then wanted.
 */
bool pages_read(const attachment *list, size_t offset, size_t size, void *bytes);

/* Whether every page is in memory; true of NULL. It makes none wanted. */
bool pages_are_resident(const attachment *list);

#endif
