#include "render/stomp/press.h"

#include "render/shaders.h"

#include <math.h>
#include <string.h>

/* An ellipse is stamped at least this many texels in radius. A smaller one would fall between texel centres,
 * and flicker as it moved. */
#define LEAST_RADIUS_TEXELS 1.75F

/* The factor on the rate of the texels that recover last. */
#define SLOWEST_FACTOR 0.5

/* The Stamps block of shaders/stomp.frag.glsl. */
typedef struct stamps_block {
    float texel_m, threshold, unused[2];
    struct packed_stamp {
        float from[2], to[2], to_ellipse[2][2];
        float bend, flatten, capsule_m, stayed;
        float half_m[2], capsule_axis[2];
    } stamps[SWARD_MOST_STOMP_SOURCES];
} stamps_block;

/* The attributes of shaders/stomp.vert.glsl. */
typedef struct tile_instance {
    float first_texel[2], slot, just_woke;
    float clocks[2], ticks[2];
    uint32_t stamps[SWARD_MOST_STOMP_SOURCES / 32];
} tile_instance;

static void make_fixtures(press *press)
{
    glGenVertexArrays(1, &press->vertex_array);
    glGenBuffers(1, &press->instances);
    glBindVertexArray(press->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, press->instances);
    glBufferData(GL_ARRAY_BUFFER, MOST_STOMP_TILES * sizeof(tile_instance), NULL, GL_DYNAMIC_DRAW);
    const GLsizei stride = sizeof(tile_instance);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, stride, buffer_offset(offsetof(tile_instance, clocks)));
    glVertexAttribIPointer(2, 4, GL_UNSIGNED_INT, stride, buffer_offset(offsetof(tile_instance, stamps)));
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
    }
}

sward_status press_use_shader(press *press, const char *source, sward_error *error)
{
    static const shader_recipe recipe = {
        {{"stomp_types.glsl", "stomp.vert.glsl"}, {"stomp_types.glsl", HOST_PART, "stomp.frag.glsl"}}};
    if (!press->staging.capacity && !buffer_extend(&press->staging, MOST_STOMP_TILES * sizeof(tile_instance)))
        return out_of_memory(error);
    GLuint program;
    TRY(program_build(&recipe, "", source, &program, error));
    glDeleteProgram(press->program);
    press->program = program;
    if (!press->vertex_array)
        make_fixtures(press);
    return SWARD_OK;
}

void press_free(press *press)
{
    glDeleteProgram(press->program);
    glDeleteVertexArrays(1, &press->vertex_array);
    glDeleteBuffers(2, (GLuint[]){press->instances, press->block});
    buffer_free(&press->staging);
}

static float radius_m(const stomp_pages *pages, const stamp *stamp, int axis)
{
    return fmaxf(stamp->radii_m[axis], LEAST_RADIUS_TEXELS * pages->texel_m);
}

static struct packed_stamp packed(const stomp_pages *pages, const stamp *stamp)
{
    const contact *contact = &stamp->contact;
    const float c = contact->across[0], s = contact->across[1];
    const float x_m = radius_m(pages, stamp, 0), z_m = radius_m(pages, stamp, 1);
    struct packed_stamp made = {.to_ellipse = {{c / x_m, -s / z_m}, {s / x_m, c / z_m}},
                                .bend = stamp->bend,
                                .flatten = stamp->flatten,
                                .capsule_m = contact->capsule_m,
                                .stayed = stamp->stayed};
    for (int axis = 0; axis < 2; axis++) {
        made.from[axis] = (float)(stamp->from[2 * axis] - pages->terrain.origin[2 * axis]);
        made.to[axis] = (float)(contact->centre[2 * axis] - pages->terrain.origin[2 * axis]);
        made.half_m[axis] = contact->half_m[2 * axis];
        made.capsule_axis[axis] = contact->capsule_axis[axis];
    }
    return made;
}

static void touch(stomp_tile *tile, uint32_t index, const recovery *recovery)
{
    tile->stamps[index / 32] |= 1U << index % 32;
    tile->touched_in = recovery->update;
    tile->updates_at_rest = 0;
    memcpy(tile->touched_at, recovery->clocks, sizeof tile->touched_at);
    if (tile->just_woke)
        memcpy(tile->woke_at, recovery->clocks, sizeof tile->woke_at);
    list_append(&tile->pages->awake, &tile->link);
}

/* The ellipse and a capsule wake tiles. The contact bounds only hold what is awake already. */
static sward_status mark_stamp(stomp_atlas *atlas, stomp_pages *pages, const stamp *stamp, uint32_t index,
                               const recovery *recovery, sward_error *error)
{
    const struct packed_stamp local = packed(pages, stamp);
    const float reach_m = hypotf(radius_m(pages, stamp, 0), radius_m(pages, stamp, 1));
    const float margin_m = local.capsule_m > 0 ? (float)CLEARANCE_BEHIND_M : 0;
    float swept_m[4], bounds_m[4];
    for (int axis = 0; axis < 2; axis++) {
        swept_m[axis] = fminf(local.from[axis], local.to[axis]) - reach_m;
        swept_m[2 + axis] = fmaxf(local.from[axis], local.to[axis]) + reach_m;
        bounds_m[axis] = local.to[axis] - local.half_m[axis] - margin_m;
        bounds_m[2 + axis] = local.to[axis] + local.half_m[axis] + margin_m;
    }
    const tile_rect swept = stomp_tiles_within(pages, swept_m);
    const tile_rect reached = rect_union(swept, stomp_tiles_within(pages, bounds_m));
    const tile_rect woken = local.capsule_m > 0 ? reached : swept;
    for (int32_t z = reached.z0; z < reached.z1; z++) {
        for (int32_t x = reached.x0; x < reached.x1; x++) {
            stomp_tile *tile = stomp_tile_at(atlas, pages, x, z);
            if (!tile && rect_holds(woken, x, z))
                TRY(stomp_tile_wake(atlas, pages, x, z, recovery->update, &tile, error));
            if (tile)
                touch(tile, index, recovery);
        }
    }
    return SWARD_OK;
}

sward_status press_mark(stomp_atlas *atlas, stomp_pages *pages, const stamp *stamps, size_t count,
                        const recovery *recovery, sward_error *error)
{
    uint32_t index = 0;
    for (size_t i = 0; i < count; i++)
        if (stamps[i].surface == pages->terrain.surface)
            TRY(mark_stamp(atlas, pages, &stamps[i], index++, recovery, error));
    return SWARD_OK;
}

/* A tile is written twice more once it is at rest, so that both sides of the atlas are clean for the next. */
static bool is_spent(stomp_tile *tile, const recovery *recovery)
{
    const double since =
        fmin(recovery->clocks[0] - tile->touched_at[0], recovery->clocks[1] - tile->touched_at[1]);
    tile->updates_at_rest += SLOWEST_FACTOR * since > -logf(recovery->threshold);
    return tile->updates_at_rest > 2;
}

/* A tile's clocks count from when it woke, so floats stay exact enough however long a game runs. A tick is
 * the difference of two rounded clocks, so that adding ticks to what is held gathers no error. */
static void advance_clocks(stomp_tile *tile, const recovery *recovery, tile_instance *instance)
{
    for (int i = 0; i < 2; i++) {
        instance->clocks[i] = (float)(recovery->clocks[i] - tile->woke_at[i]);
        instance->ticks[i] = instance->clocks[i] - tile->drawn_at[i];
        tile->drawn_at[i] = instance->clocks[i];
    }
}

static GLsizei stage_tiles(press *press, stomp_atlas *atlas, stomp_pages *pages, const recovery *recovery)
{
    tile_instance *instances = (void *)press->staging.data;
    GLsizei count = 0;
    list_for_each (link, &pages->awake) {
        stomp_tile *tile = CONTAINER_OF(link, stomp_tile, link);
        if (is_spent(tile, recovery)) {
            stomp_tile_rest(atlas, tile);
            continue;
        }
        instances[count] = (tile_instance){
            .first_texel = {(float)(tile->x * STOMP_TILE_STRIDE), (float)(tile->z * STOMP_TILE_STRIDE)},
            .slot = (float)(tile - atlas->tiles),
            .just_woke = tile->just_woke};
        advance_clocks(tile, recovery, &instances[count]);
        memcpy(instances[count++].stamps, tile->stamps, sizeof tile->stamps);
        memset(tile->stamps, 0, sizeof tile->stamps);
        tile->just_woke = false;
    }
    return count;
}

void press_draw(press *press, stomp_atlas *atlas, stomp_pages *pages, const stamp *stamps, size_t count,
                const recovery *recovery)
{
    const GLsizei tiles = stage_tiles(press, atlas, pages, recovery);
    if (tiles == 0)
        return;
    stamps_block block = {.texel_m = pages->texel_m, .threshold = recovery->threshold};
    for (size_t i = 0, index = 0; i < count; i++)
        if (stamps[i].surface == pages->terrain.surface)
            block.stamps[index++] = packed(pages, &stamps[i]);
    block_write(&press->block, &block, sizeof block);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_STAMPS, press->block);
    glBindBuffer(GL_ARRAY_BUFFER, press->instances);
    glBufferSubData(GL_ARRAY_BUFFER, 0, tiles * (GLsizeiptr)sizeof(tile_instance), press->staging.data);

    /* The sampler `state` is left at unit 0, where every sampler starts. */
    texture_bind(0, atlas->before.state);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, atlas->now.framebuffer);
    glViewport(0, 0, STOMP_TILES_ACROSS * STOMP_TILE_SIDE, atlas->rows * STOMP_TILE_SIDE);
    glUseProgram(press->program);
    glBindVertexArray(press->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, tiles);
}
