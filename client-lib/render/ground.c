#include "render/ground.h"

#define INDICES_PER_ROW (6 * PATCH_CELLS)

/* A split patch reaches its diagonal further than it is near, and all its neighbours must be unmorphed that
 * far out. */
#define MORPH_FROM_SIDES (SPLIT_SIDES + 1.42F)
#define MORPH_TO_SIDES (1.99F * SPLIT_SIDES)

/* The cells are split along the main diagonal. The vertex shader mirrors them for the other. */
void ground_grid_init(ground_grid *grid)
{
    enum {
        ACROSS = 1,
        DOWN = PATCH_CELLS + 1
    };
    static const int corners[6] = {0, DOWN, DOWN + ACROSS, 0, DOWN + ACROSS, ACROSS};
    uint16_t indices[INDICES_PER_ROW * PATCH_CELLS];
    for (int i = 0; i < INDICES_PER_ROW * PATCH_CELLS; i++)
        indices[i] = (uint16_t)(i / INDICES_PER_ROW * DOWN + i % INDICES_PER_ROW / 6 + corners[i % 6]);

    glGenVertexArrays(1, &grid->vertex_array);
    glGenBuffers(1, &grid->indices);
    glBindVertexArray(grid->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, grid->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

void ground_grid_free(ground_grid *grid)
{
    glDeleteVertexArrays(1, &grid->vertex_array);
    glDeleteBuffers(1, &grid->indices);
}

static sward_status draw_leaf(const land *land, const patch *patch, unsigned features, drawing *drawing,
                              sward_error *error)
{
    const patch_tree *tree = &land->patches;
    const float *offset = land->looks.offset;
    if (patch->bounds.low[1] > patch->bounds.high[1] || !view_sees(&drawing->view, &patch->bounds, offset))
        return SWARD_OK;
    features |= drawing_shade(drawing, &patch->bounds, offset);
    TRY(drawing_use_with(drawing, SUBJECT_GROUND, features, &patch->volumes, error));

    /* The root has no parent to turn into. */
    const float side_m = patch == tree->root ? 1e12F : patch_side_m(tree, patch);
    const GLint *uniforms = drawing->program->uniforms;
    glUniform3i(uniforms[UNIFORM_PATCH], patch->x, patch->z, patch->stride);
    glUniform4f(uniforms[UNIFORM_MORPH], side_m * MORPH_FROM_SIDES, side_m * MORPH_TO_SIDES,
                patch_tree_clearance_m(tree, offset), patch->bounds.low[1]);
    texture_bind(UNIT_HEIGHTS, patch->texture);

    /* The row past the terrain's edge stays, to fill in for the last as that slides away. */
    const int32_t rows = min_i32(PATCH_CELLS, (tree->layout.samples[1] - 1 - patch->z) / patch->stride + 2);
    glDrawElements(GL_TRIANGLES, rows * INDICES_PER_ROW, GL_UNSIGNED_SHORT, NULL);
    drawing->counters.draw_calls++;
    drawing->counters.triangles_drawn += (uint64_t)(rows * INDICES_PER_ROW / 3);
    return SWARD_OK;
}

static sward_status draw_patch(const land *land, const patch *patch, unsigned features, drawing *drawing,
                               sward_error *error)
{
    if (!patch->is_split)
        return draw_leaf(land, patch, features, drawing, error);
    const int nearest = (drawing->camera->forward[0] < 0) + 2 * (drawing->camera->forward[2] < 0);
    for (int i = 0; i < 4; i++)
        if (patch->children[i ^ nearest])
            TRY(draw_patch(land, patch->children[i ^ nearest], features, drawing, error));
    return SWARD_OK;
}

sward_status ground_draw(const ground_grid *grid, const lands *lands, drawing *drawing, sward_error *error)
{
    glBindVertexArray(grid->vertex_array);
    for (const land *land = lands_next(lands, NULL); land; land = lands_next(lands, land))
        if (!land->is_sector)
            TRY(draw_patch(land, land->patches.root, land_bind(land), drawing, error));
    return SWARD_OK;
}
