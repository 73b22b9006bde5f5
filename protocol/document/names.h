/* The names of a level document's blobs. Private to document/. */
#ifndef SWARD_DOCUMENT_NAMES_H
#define SWARD_DOCUMENT_NAMES_H

#include "model/mesh.h"
#include "model/surface.h"

#include <stdio.h>
#include <string.h>

#define VOLUMES_BLOB "volumes.json"

typedef struct blob_name {
    char text[160];
} blob_name;

/* An id tells entities apart on any file system; what can safely be kept of the name is there for people. */
static inline blob_name blob_name_of(const char *folder, uint32_t id, const char *name, const char *rest)
{
    char safe[33];
    snprintf(safe, sizeof safe, "%s", name);
    for (char *at = safe; *at; at++)
        if (!strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-", *at))
            *at = '_';
    blob_name made;
    snprintf(made.text, sizeof made.text, "%s/%u-%s%s", folder, id, safe, rest);
    return made;
}

static inline blob_name surface_blob(uint32_t id, const char *name)
{
    return blob_name_of("surfaces", id, name, "/surface.json");
}

static inline blob_name tile_blob(const surface *surface, sward_channel channel, int32_t x, int32_t z)
{
    char rest[64];
    snprintf(rest, sizeof rest, "/%s/%03d_%03d.tile", channel_names[channel], z, x);
    return blob_name_of("surfaces", surface->entity.id, surface->entity.name, rest);
}

/* By species_attachment: the key in the species' JSON, and the blob's extension. */
static inline const char *species_part(unsigned slot)
{
    return slot == SPECIES_MESH ? "mesh" : "texture";
}

static inline blob_name species_blob(uint32_t id, const char *name, unsigned slot)
{
    return blob_name_of("species", id, name, slot == SPECIES_MESH ? ".mesh" : ".texture");
}

/* By mesh_attachment, but for the index: the key in the mesh's JSON, and the blob's extension. */
static inline const char *mesh_part(unsigned slot)
{
    return slot == MESH_GEOMETRY ? "geometry" : slot == MESH_BARREN ? "barren-texture" : "enriched-texture";
}

/* It goes by its content, so a mesh that is placed many times is kept once. */
static inline blob_name mesh_blob(const char *hash, unsigned slot)
{
    blob_name made;
    snprintf(made.text, sizeof made.text, "meshes/%.32s.%s", hash,
             slot == MESH_GEOMETRY ? "geometry" : "texture");
    return made;
}

#endif
