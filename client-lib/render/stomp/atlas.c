#include "render/stomp/atlas.h"

#include <math.h>
#include <stdlib.h>

/* Every driver has textures this large. */
#define MOST_PAGES_A_SIDE 2048

#define ATLAS_WIDTH (STOMP_TILES_ACROSS * STOMP_TILE_SIDE)

static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};

void stomp_atlas_init(stomp_atlas *atlas)
{
    list_init(&atlas->terrains);
    list_init(&atlas->free_tiles);
    atlas->rows = 0;
    atlas->now = atlas->before = (atlas_side){0};
    atlas->awake = atlas->evicted = 0;
}

static void side_free(atlas_side *side)
{
    glDeleteFramebuffers(1, &side->framebuffer);
    glDeleteTextures(2, (GLuint[]){side->state, side->map});
}

void stomp_atlas_clear(stomp_atlas *atlas)
{
    list_for_each (link, &atlas->terrains) {
        stomp_pages *pages = CONTAINER_OF(link, stomp_pages, link);
        glDeleteTextures(1, &pages->texture);
        free(pages);
    }
    side_free(&atlas->now);
    side_free(&atlas->before);
    stomp_atlas_init(atlas);
}

/* Makes a side of `rows`, which starts with what `old` holds. */
static bool side_make(atlas_side *side, int32_t rows, const atlas_side *old, int32_t old_rows)
{
    *side = (atlas_side){0};
    texture_replace(&side->state, GL_RGBA32F, ATLAS_WIDTH, rows * STOMP_TILE_SIDE, GL_NEAREST);
    texture_replace(&side->map, GL_RGBA16F, ATLAS_WIDTH, rows * STOMP_TILE_SIDE, GL_NEAREST);
    glGenFramebuffers(1, &side->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, side->framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[0], GL_TEXTURE_2D, side->state, 0);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[1], GL_TEXTURE_2D, side->map, 0);
    glDrawBuffers(2, attachments);
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    glClearBufferfv(GL_COLOR, 1, (GLfloat[4]){0});
    for (int i = 0; i < 2 && old_rows > 0; i++) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, old->framebuffer);
        glReadBuffer(attachments[i]);
        glBindTexture(GL_TEXTURE_2D, i == 0 ? side->state : side->map);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, ATLAS_WIDTH, old_rows * STOMP_TILE_SIDE);
    }
    return true;
}

static sward_status grow(stomp_atlas *atlas, sward_error *error)
{
    const int32_t rows = max_i32(1, 2 * atlas->rows);
    atlas_side now, before = {0};
    const bool made = side_make(&now, rows, &atlas->now, atlas->rows) && side_make(&before, rows, NULL, 0);
    side_free(made ? &atlas->now : &now);
    side_free(made ? &atlas->before : &before);
    if (!made)
        return failure(error, SWARD_NO_MEMORY, "the graphics driver has no room for %d stomp tiles",
                       rows * STOMP_TILES_ACROSS);
    for (int32_t slot = atlas->rows * STOMP_TILES_ACROSS; slot < rows * STOMP_TILES_ACROSS; slot++) {
        atlas->tiles[slot].pages = NULL;
        list_init(&atlas->tiles[slot].link);
        list_append(&atlas->free_tiles, &atlas->tiles[slot].link);
    }
    atlas->now = now;
    atlas->before = before;
    atlas->rows = rows;
    return SWARD_OK;
}

stomp_pages *stomp_pages_find(const stomp_atlas *atlas, uint32_t surface)
{
    list_for_each (link, &atlas->terrains) {
        stomp_pages *pages = CONTAINER_OF(link, stomp_pages, link);
        if (pages->terrain.surface == surface)
            return pages;
    }
    return NULL;
}

static void upload_pages(const stomp_pages *pages, tile_rect tiles)
{
    glBindTexture(GL_TEXTURE_2D, pages->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, tiles.x0, tiles.z0, tiles.x1 - tiles.x0, tiles.z1 - tiles.z0,
                    GL_RED_INTEGER, GL_UNSIGNED_SHORT,
                    &pages->slots[rect_index(pages->tiles, tiles.x0, tiles.z0)]);
}

stomp_pages *stomp_pages_add(stomp_atlas *atlas, const footprint *terrain, float texel_m)
{
    const double *size_m = terrain->size_m;
    const double tile_m = fmax(texel_m * STOMP_TILE_STRIDE, fmax(size_m[0], size_m[1]) / MOST_PAGES_A_SIDE);
    const tile_rect tiles = {0, 0, min_i32((int32_t)ceil(size_m[0] / tile_m), MOST_PAGES_A_SIDE),
                             min_i32((int32_t)ceil(size_m[1] / tile_m), MOST_PAGES_A_SIDE)};
    stomp_pages *pages = calloc(1, sizeof *pages + rect_area(tiles) * sizeof *pages->slots);
    if (!pages)
        return NULL;
    pages->terrain = *terrain;
    pages->texel_m = (float)(tile_m / STOMP_TILE_STRIDE);
    pages->tiles = tiles;
    list_init(&pages->awake);
    list_init(&pages->link);
    list_append(&atlas->terrains, &pages->link);
    texture_replace(&pages->texture, GL_R16UI, tiles.x1, tiles.z1, GL_NEAREST);
    upload_pages(pages, tiles);
    return pages;
}

void stomp_pages_remove(stomp_atlas *atlas, stomp_pages *pages)
{
    list_for_each (link, &pages->awake)
        stomp_tile_rest(atlas, CONTAINER_OF(link, stomp_tile, link));
    list_remove(&pages->link);
    glDeleteTextures(1, &pages->texture);
    free(pages);
}

tile_rect stomp_tiles_within(const stomp_pages *pages, const float within_m[4])
{
    int32_t tiles[4];
    for (int i = 0; i < 4; i++) {
        const float texel = within_m[i] / pages->texel_m + (i < 2 ? -1.0F : 1.0F);
        tiles[i] = (int32_t)fminf(fmaxf(floorf(texel / STOMP_TILE_STRIDE), -1), MOST_PAGES_A_SIDE);
    }
    return rect_intersection(pages->tiles, (tile_rect){tiles[0], tiles[1], tiles[2] + 1, tiles[3] + 1});
}

bool stomp_pages_any(const stomp_pages *pages, const float within_m[4])
{
    const tile_rect tiles = stomp_tiles_within(pages, within_m);
    for (int32_t z = tiles.z0; z < tiles.z1; z++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            if (pages->slots[rect_index(pages->tiles, x, z)])
                return true;
    return false;
}

static void set_page(stomp_pages *pages, int32_t x, int32_t z, ptrdiff_t page)
{
    pages->slots[rect_index(pages->tiles, x, z)] = (uint16_t)page;
    upload_pages(pages, (tile_rect){x, z, x + 1, z + 1});
}

void stomp_tile_rest(stomp_atlas *atlas, stomp_tile *tile)
{
    set_page(tile->pages, tile->x, tile->z, 0);
    tile->pages = NULL;
    list_append(&atlas->free_tiles, &tile->link);
    atlas->awake--;
}

/* A terrain's tiles are kept in the order that they were last touched. */
static void evict_oldest(stomp_atlas *atlas, uint64_t update)
{
    stomp_tile *oldest = NULL;
    list_for_each (link, &atlas->terrains) {
        const list *awake = &CONTAINER_OF(link, stomp_pages, link)->awake;
        stomp_tile *first = list_is_empty(awake) ? NULL : CONTAINER_OF(awake->next, stomp_tile, link);
        if (first && first->touched_in < (oldest ? oldest->touched_in : update))
            oldest = first;
    }
    if (oldest)
        stomp_tile_rest(atlas, oldest);
    atlas->evicted++;
}

sward_status stomp_tile_wake(stomp_atlas *atlas, stomp_pages *pages, int32_t x, int32_t z, uint64_t update,
                             stomp_tile **tile, sward_error *error)
{
    *tile = NULL;
    if (atlas->awake == MOST_STOMP_TILES)
        evict_oldest(atlas, update);
    else if (list_is_empty(&atlas->free_tiles))
        TRY(grow(atlas, error));
    if (list_is_empty(&atlas->free_tiles))
        return SWARD_OK;

    stomp_tile *woken = *tile = CONTAINER_OF(list_pop(&atlas->free_tiles), stomp_tile, link);
    *woken = (stomp_tile){.pages = pages, .x = x, .z = z, .just_woke = true, .touched_in = update};
    list_init(&woken->link);
    list_append(&pages->awake, &woken->link);
    set_page(pages, x, z, woken - atlas->tiles + 1);
    atlas->awake++;
    return SWARD_OK;
}

void stomp_atlas_read(const stomp_atlas *atlas, const stomp_pages *pages, double x_m, double z_m,
                      float rgba[4])
{
    const double column = round(x_m / pages->texel_m), row = round(z_m / pages->texel_m);
    if (!(column >= 0 && row >= 0 && column < pages->tiles.x1 * STOMP_TILE_STRIDE &&
          row < pages->tiles.z1 * STOMP_TILE_STRIDE))
        return;
    const div_t x = div((int)column, STOMP_TILE_STRIDE), z = div((int)row, STOMP_TILE_STRIDE);
    const int slot = pages->slots[rect_index(pages->tiles, x.quot, z.quot)] - 1;
    if (slot < 0)
        return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, atlas->now.framebuffer);
    glReadBuffer(attachments[1]);
    glReadPixels(slot % STOMP_TILES_ACROSS * STOMP_TILE_SIDE + x.rem,
                 slot / STOMP_TILES_ACROSS * STOMP_TILE_SIDE + z.rem, 1, 1, GL_RGBA, GL_FLOAT, rgba);
}
