/* Small pictures, and ways to measure them. */
#ifndef SWARD_TESTS_PICTURES_H
#define SWARD_TESTS_PICTURES_H

#include "base/rect.h"

#define PICTURE_WIDTH 160
#define PICTURE_HEIGHT 120

/* Rectangles of pixels count rows from the bottom. */
#define WHOLE_PICTURE ((rect){0, 0, PICTURE_WIDTH, PICTURE_HEIGHT})
#define MIDDLE_OF_PICTURE ((rect){70, 50, 90, 70})

typedef struct picture {
    uint8_t pixels[PICTURE_HEIGHT][PICTURE_WIDTH][4];
} picture;

enum {
    RED,
    GREEN,
    BLUE
};

/* How many pixels differ by more than `tolerance` in any channel. */
int pixels_apart(picture a, picture b, int tolerance);

/* How many pixels are not black. In the depth pass, those are the ones with something in them. */
int pixels_covered(picture picture, rect within);

/* How many pixels have well more of one channel than of both others. */
int pixels_of_hue(picture picture, int channel);

/* Rounded. */
int mean_of(picture picture, rect within, int channel);

picture mirror_image(picture original);

#endif
