/* The painter's built files, which are read once and served from memory. */
#ifndef SWARD_NET_PAGE_H
#define SWARD_NET_PAGE_H

#include "base/bytes.h"
#include "base/error.h"

#define PAGE_INDEX "index.html"

/* Zeroed has no files. */
typedef struct page {
    buffer files; /* page_files */
} page;

/* With an empty `folder`, it looks in ../share/sward/painter from swardd, and is content to find nothing
 * there. Free it even on failure. */
sward_status page_load(page *page, const char *folder, sward_error *error);
void page_free(page *page);

bool page_has(const page *page, const char *name);

#endif
