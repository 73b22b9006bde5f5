/* Reading a level file. Failures are as for a payload. */
#ifndef SWARD_BAKE_LEVEL_READER_H
#define SWARD_BAKE_LEVEL_READER_H

#include "bake/bake_file.h"
#include "bake/level_file.h"
#include "document/samples.h"

/* Reads and checks `header` and `head`, and leaves the description empty. Free it even on failure. */
sward_status level_file_read_head(const bake_file *file, level_file *head, sward_error *error);

/* `pool` must have no tiles yet. */
sward_status level_file_read(const bake_file *file, tile_pool *pool, sample_care care, level **loaded,
                             sward_error *error);

#endif
