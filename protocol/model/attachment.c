#include "model/attachment.h"

#include <stdlib.h>
#include <string.h>

attachment *attachment_new(span bytes)
{
    attachment *made = malloc(sizeof *made + bytes.size);
    if (!made)
        return NULL;
    *made = (attachment){.references = 1, .size = bytes.size, .hash = hash_bytes(bytes.data, bytes.size)};
    memcpy(made->bytes, bytes.data, bytes.size);
    return made;
}

void attachment_release(attachment *attachment)
{
    if (!attachment || --attachment->references > 0)
        return;
    for (size_t i = 0; i < attachment->page_count; i++)
        tile_release(attachment->pages[i]);
    free(attachment->pages);
    free(attachment);
}

static bool find_each(tile_pool *pool, reader *hashes, attachment *list)
{
    const size_t count = pages_for(list->content_size);
    list->pages = malloc(count * sizeof *list->pages);
    for (; list->pages && list->page_count < count; list->page_count++) {
        list->pages[list->page_count] = tile_from_hash(pool, take_hash(hashes), PAGE_BYTES);
        if (!list->pages[list->page_count])
            return false;
    }
    return list->pages != NULL;
}

sward_status pages_find(tile_pool *pool, span list, attachment **found, sward_error *error)
{
    reader in = reader_of(list);
    const uint64_t size = take_u64(&in);
    if (size == 0 || size > INT32_MAX || in.left != pages_for((size_t)size) * sizeof(hash128))
        return failure(error, SWARD_MALFORMED, "a list of pages is cut short or out of range");
    attachment *made = attachment_new(list);
    if (made)
        made->content_size = (size_t)size;
    if (!made || !find_each(pool, &in, made)) {
        attachment_release(made);
        return out_of_memory(error);
    }
    *found = made;
    return SWARD_OK;
}

static tile *cut_page(tile_pool *pool, span content, size_t offset)
{
    if (content.size - offset >= PAGE_BYTES)
        return tile_from_bytes(pool, content.data + offset, PAGE_BYTES);
    uint8_t padded[PAGE_BYTES] = {0};
    return tile_from_bytes(pool, memcpy(padded, content.data + offset, content.size - offset), PAGE_BYTES);
}

sward_status pages_cut(tile_pool *pool, span content, attachment **cut, sward_error *error)
{
    const size_t count = pages_for(content.size);
    tile **pages = calloc(count, sizeof *pages);
    if (!pages)
        return out_of_memory(error);
    buffer list = {0};
    put_u64(&list, content.size);
    for (size_t i = 0; i < count && !list.failed; i++) {
        pages[i] = cut_page(pool, content, i * PAGE_BYTES);
        list.failed |= !pages[i];
        put_hash(&list, tile_hash(pages[i]));
    }
    const sward_status status =
        list.failed ? out_of_memory(error) : pages_find(pool, buffer_span(&list), cut, error);
    for (size_t i = 0; i < count; i++)
        tile_release(pages[i]);
    free(pages);
    buffer_free(&list);
    return status;
}

bool pages_read(const attachment *list, size_t offset, size_t size, void *bytes)
{
    bool whole = true;
    for (size_t done = 0, part; done < size; done += part) {
        const size_t within = (offset + done) % PAGE_BYTES;
        const uint8_t *page = tile_use(list->pages[(offset + done) / PAGE_BYTES]);
        part = PAGE_BYTES - within < size - done ? PAGE_BYTES - within : size - done;
        if (page)
            memcpy((uint8_t *)bytes + done, page + within, part);
        whole = whole && page;
    }
    return whole;
}

bool pages_are_resident(const attachment *list)
{
    /* Pages arrive in order, so the last is the likeliest to be missing. */
    for (size_t i = list ? list->page_count : 0; i-- > 0;)
        if (!list->pages[i]->bytes)
            return false;
    return true;
}
