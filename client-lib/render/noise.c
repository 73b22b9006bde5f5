#include "render/noise.h"

#include <math.h>

#define SIDE 512
#define TURN 6.2831853F

enum {
    SMOOTH,
    FRACTAL,
    STALKS,
    GRIT
};

/* 0..1, fixed by its arguments. */
static float lot(int a, int b, int salt)
{
    uint32_t bits = (uint32_t)a * 0x9e3779b1U + (uint32_t)b * 0x85ebca77U + (uint32_t)salt * 0xc2b2ae3dU;
    bits = (bits ^ bits >> 16) * 0x2c9277b5U;
    bits = (bits ^ bits >> 15) * 0xac564b05U;
    return (float)(bits >> 8) * 0x1p-24F;
}

static float eased(float share)
{
    return share * share * (3 - 2 * share);
}

/* Adds `weight` times a row of gradient noise, which has `cells` across the texture and is within about
 * -0.5..0.5. The pattern is moved left by `shift`. */
static void add_waves(float row[SIDE], int shift, int z, int cells, int salt, float weight)
{
    const int span = SIDE / cells;
    const float v = ((float)(z % span) + 0.5F) / (float)span;
    for (int cell = 0; cell < cells; cell++) {
        /* Along the row, each side of the cell is a straight line. */
        float slopes[2] = {0}, levels[2] = {0};
        for (int corner = 0; corner < 4; corner++) {
            const int right = corner % 2, down = corner / 2;
            const int column = (cell + right) % cells, line = (z / span + down) % cells;
            const float share = weight * eased(down ? v : 1 - v);
            slopes[right] += share * (2 * lot(column, line, salt) - 1);
            levels[right] += share * (2 * lot(column, line, -salt) - 1) * (v - (float)down);
        }
        for (int i = 0; i < span; i++) {
            const float u = ((float)i + 0.5F) / (float)span;
            const float left = slopes[0] * u + levels[0], right = slopes[1] * (u - 1) + levels[1];
            row[(cell * span + i - shift) & (SIDE - 1)] += left + (right - left) * eased(u);
        }
    }
}

static uint8_t byte_of(float value)
{
    return (uint8_t)(value < 0 ? 0 : value > 1 ? 255 : value * 255 + 0.5F);
}

static uint8_t *texel_at(uint8_t *texels, int x, int z)
{
    return texels + 4 * ((z & (SIDE - 1)) * SIDE + (x & (SIDE - 1)));
}

static void fill_waves(uint8_t *texels)
{
    for (int z = 0; z < SIDE; z++) {
        float smooth[SIDE] = {0}, fractal[SIDE] = {0}, weight = 0.6F;
        add_waves(smooth, 0, z, 16, 1, 0.8F);
        add_waves(smooth, 19, z + 41, 8, 3, 0.45F);
        for (int cells = 4; cells <= 128; cells *= 2) {
            add_waves(fractal, 0, z, cells, cells, weight);
            weight *= 0.68F;
        }
        for (int x = 0; x < SIDE; x++) {
            uint8_t *texel = texel_at(texels, x, z);
            texel[SMOOTH] = byte_of(0.5F + smooth[x]);
            texel[FRACTAL] = byte_of(0.5F + fractal[x]);
            texel[STALKS] = 40;
            texel[GRIT] = byte_of(0.38F + 0.22F * lot(x, z, 5));
        }
    }
}

/* Those that fall later lie on top, and are lighter. */
static void scatter_stalks(uint8_t *texels)
{
    const int stalks = 9000;
    for (int i = 0; i < stalks; i++) {
        float x = SIDE * (1 + lot(i, 0, 6)), z = SIDE * (1 + lot(i, 1, 6)), heading = TURN * lot(i, 2, 6);
        const float bend = 0.03F * (lot(i, 3, 6) - 0.5F);
        const uint8_t shade = byte_of(0.1F + 0.4F * (float)i / (float)stalks + 0.35F * lot(i, 4, 6));
        for (int left = 25 + (int)(40 * lot(i, 5, 6)); left > 0; left--) {
            texel_at(texels, (int)x, (int)z)[STALKS] = shade;
            texel_at(texels, (int)(x + sinf(heading)), (int)(z - cosf(heading)))[STALKS] = shade;
            x += 0.8F * cosf(heading);
            z += 0.8F * sinf(heading);
            heading += bend;
        }
    }
}

static void scatter_pebbles(uint8_t *texels)
{
    for (int i = 0; i < 1500; i++) {
        const int x = (int)(SIDE * lot(i, 0, 7)), z = (int)(SIDE * lot(i, 1, 7));
        const float radius = 1.2F + 5.5F * powf(lot(i, 2, 7), 7), stretch = 0.7F + 0.6F * lot(i, 3, 7);
        const float shade = 0.58F + 0.35F * lot(i, 4, 7);
        for (int dz = -12; dz <= 12; dz++) {
            for (int dx = -12; dx <= 12; dx++) {
                const float out = hypotf((float)dx * stretch, (float)dz / stretch) / radius;
                if (out < 1)
                    texel_at(texels, x + dx, z + dz)[GRIT] = byte_of(shade + (0.5F - shade) * out * out);
            }
        }
    }
}

sward_status noise_texture_make(GLuint *texture, uploader *uploader, sward_error *error)
{
    uint8_t *texels = uploader_stage(uploader, 4 * SIDE * SIDE);
    if (!texels)
        return out_of_memory(error);
    fill_waves(texels);
    scatter_stalks(texels);
    scatter_pebbles(texels);

    upload_tiling_texture(uploader, texture, GL_RGBA8, (texel_rect){0, 0, SIDE, SIDE}, texels);
    return SWARD_OK;
}
