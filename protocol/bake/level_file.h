/* A level file: a bake's level as one file. docs/bake-formats.md has every byte.
 *
 *     +--------+-----------------+-------------+--------+--------+-- -
 *     | header | table of pieces | description | tile 1 | tile 2 | ...
 *     +--------+-----------------+-------------+--------+--------+-- -
 *     |<--------- head --------->|
 *
 * The description is the edit that builds the level from nothing, and names its tiles. Each tile that it
 * names follows once, whole, by rising hash. The hashes nest as a payload's do. */
#ifndef SWARD_BAKE_LEVEL_FILE_H
#define SWARD_BAKE_LEVEL_FILE_H

#include "model/level.h"

#define LEVEL_FILE_MAGIC "SWARDLVL"
#define LEVEL_FILE_FORMAT 1

typedef struct level_file_header {
    char magic[8];
    uint32_t format, piece_count;
    uint64_t head_size, size;
    hash128 table;
    hash128 checksum; /* of the header up to here */
} level_file_header;

typedef struct level_piece {
    hash128 hash; /* of its bytes */
    uint64_t offset, size;
} level_piece;

_Static_assert(sizeof(level_file_header) == 64 && sizeof(level_piece) == 32,
               "they are written as they lie in memory");

/* All of a level file but the bytes of its tiles. It holds no reference, so it can go to any thread. */
typedef struct level_file {
    level_file_header header;
    buffer head;
    buffer description; /* piece 0 */
} level_file;

/* Reads no tile. Open strokes count as they stand, and nothing that depends on history is kept, so equal
 * levels give equal files. Free it even on failure. */
sward_status level_file_build(const level *level, level_file *file, sward_error *error);
void level_file_free(level_file *file);

/* `header.piece_count` of them, within `head`. */
static inline const level_piece *level_file_pieces(const level_file *file)
{
    return (const void *)(file->head.data + sizeof file->header);
}

/* Orders level_pieces by hash, for qsort and bsearch. */
int level_piece_compare(const void *first, const void *second);

#endif
