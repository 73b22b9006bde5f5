#include "pictures.h"

#include <stdlib.h>
#include <string.h>

int pixels_apart(picture a, picture b, int tolerance)
{
    int count = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++) {
        for (int column = 0; column < PICTURE_WIDTH; column++) {
            int most = 0;
            for (int i = RED; i <= BLUE; i++)
                most = max_i32(most, abs(a.pixels[row][column][i] - b.pixels[row][column][i]));
            count += most > tolerance;
        }
    }
    return count;
}

int pixels_covered(picture picture, rect within)
{
    int count = 0;
    for (int row = within.z0; row < within.z1; row++)
        for (int column = within.x0; column < within.x1; column++)
            count += picture.pixels[row][column][RED] > 0;
    return count;
}

int pixels_of_hue(picture picture, int channel)
{
    int count = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++) {
        for (int column = 0; column < PICTURE_WIDTH; column++) {
            const uint8_t *pixel = picture.pixels[row][column];
            count += pixel[channel] > 60 + max_i32(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]);
        }
    }
    return count;
}

int mean_of(picture picture, rect within, int channel)
{
    size_t sum = rect_area(within) / 2;
    for (int row = within.z0; row < within.z1; row++)
        for (int column = within.x0; column < within.x1; column++)
            sum += picture.pixels[row][column][channel];
    return (int)(sum / (rect_width(within) * rect_height(within)));
}

picture mirror_image(picture original)
{
    picture mirrored;
    for (int row = 0; row < PICTURE_HEIGHT; row++)
        for (int column = 0; column < PICTURE_WIDTH; column++)
            memcpy(mirrored.pixels[row][column], original.pixels[row][PICTURE_WIDTH - 1 - column], 4);
    return mirrored;
}
