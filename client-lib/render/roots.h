/* Where in its sector's maps each blade is rooted. A record does not tell, so this is a second buffer beside
 * a run's or a batch's, which is only filled while the sector has dryness or wind painted on it, or sways. */
#ifndef SWARD_RENDER_ROOTS_H
#define SWARD_RENDER_ROOTS_H

#include "render/meshes.h"

typedef struct root_place {
    map_place root;

    /* While the sector sways; supple.h says what these are. */
    map_place anchors[3];
    uint16_t shares[2]; /* of the last two, in UINT16_MAX */
} root_place;

/* Zeroed is none. */
typedef struct root_buffer {
    GLuint buffer;
    uint32_t capacity;
    uint64_t blades_revision, plots_revision;
    bool has_anchors;
} root_buffer;

typedef struct root_source {
    uploader *uploader;
    const meshes *meshes;
    const land *land;
} root_source;

static inline bool land_needs_roots(const land *land)
{
    return land->is_sector &&
           (land->sways || land->maps[UNIT_DRYNESS].painted || land->maps[UNIT_WIND].painted);
}

/* Whether the land needs roots that the buffer does not hold, for blades of that revision. */
bool root_buffer_is_stale(const root_buffer *roots, const land *land, uint64_t blades_revision);

/* Of the leading `count` blades of a run. Those of a mesh that has yet to arrive are at the atlas's corner.
 */
void roots_read(const root_source *source, uint32_t chunk, uint32_t species, uint32_t count,
                root_place *places);

void root_buffer_fill(root_buffer *roots, const root_source *source, uint64_t blades_revision,
                      const root_place *places, uint32_t count);

/* Adds the buffer to the bound vertex array, and takes it out again, since terrains draw with that too. */
void root_buffer_attach(const root_buffer *roots);
void root_buffer_detach(void);

#endif
