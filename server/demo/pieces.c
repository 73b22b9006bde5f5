#include "demo/pieces.h"

#include "demo/masonry.h"

#define WALL_M 0.6
#define ARCH_M 0.72 /* an arch stands proud of its wall, and so hides the steps of the courses around it */
#define PAVING_ROW_M (4.0 / 6)

/* clang-format off */
static const char *const gable[] = {
    "              ####              ",
    "            #######             ",
    "          ###########           ",
    "        ######    ###           ",
    "      #######      ####         ",
    "    #########      ####         ",
    "  ############    #######       ",
    "#########################       ",
    "#############      ########     ",
    "############        #######     ",
    "###########          ######     ",
    "############        #########   ",
    "############        #########   ",
    "############        ##########  ",
    "############        ############",
    "############        ############",
    "################################",
    "################################",
    "################################",
    "################################",
    NULL};

static const char *const arch[] = {
    "#####       ",
    "############",
    "###      ###",
    "##        ##",
    "#          #",
    "##        ##",
    "##        ##",
    "##        ##",
    "##        ##",
    "##        ##",
    NULL};

static const char *const broken_arch[] = {
    "         ###",
    "          ##",
    "           #",
    "          ##",
    "          ##",
    "##        ##",
    "###       ##",
    "###       ##",
    NULL};

static const char *const wall[] = {
    "###             ",
    "#####           ",
    "######          ",
    "#########       ",
    "###########     ",
    "##############  ",
    "################",
    NULL};

static const char *const low_wall[] = {
    "   ####         ",
    " #########   ###",
    "################",
    NULL};

static const char *const paving[] = {
    "################",
    "################",
    "################",
    "################",
    "################",
    "################",
    NULL};

static const char *const worn_paving[] = {
    "################",
    "##############  ",
    "######   #######",
    "############    ",
    "##########   ###",
    "###   ###       ",
    NULL};

static const char *const tread[] = {"################", NULL};
/* clang-format on */

static void build_gable(masonry *masonry)
{
    masonry_wall(masonry, gable, (xyz){0}, WALL_M);
    masonry_arch(masonry, (xyz){0, 9 * COURSE_M, 0}, 1, 180, ARCH_M);
    masonry_arch(masonry, (xyz){0, 15 * COURSE_M, 0}, 0.55, 360, ARCH_M);
}

static void build_arch(masonry *masonry)
{
    masonry_wall(masonry, arch, (xyz){0}, WALL_M);
    masonry_arch(masonry, (xyz){0, 5 * COURSE_M, 0}, 1, 180, ARCH_M);
}

static void build_broken_arch(masonry *masonry)
{
    masonry_wall(masonry, broken_arch, (xyz){0}, WALL_M);
    masonry_arch(masonry, (xyz){0, 5 * COURSE_M, 0}, 1, 80, ARCH_M);
}

static void build_wall(masonry *masonry)
{
    masonry_wall(masonry, wall, (xyz){0}, WALL_M);
}

static void build_low_wall(masonry *masonry)
{
    masonry_wall(masonry, low_wall, (xyz){0}, WALL_M);
}

static void build_paving(masonry *masonry)
{
    masonry_paving(masonry, paving, PAVING_ROW_M);
}

static void build_worn_paving(masonry *masonry)
{
    masonry_paving(masonry, worn_paving, PAVING_ROW_M);
}

static void build_steps(masonry *masonry)
{
    for (int i = 0; i < 3; i++)
        masonry_wall(masonry, tread, (xyz){0, 0.6 - 0.2 * i - COURSE_M, 0.2 + 0.4 * i}, 0.44);
}

static void build_plinth(masonry *masonry)
{
    masonry_block(masonry, (xyz){0}, (xyz){1, 0.3, 1});
}

static void build_column(masonry *masonry)
{
    build_plinth(masonry);
    for (int i = 0; i < 3; i++)
        masonry_drum(masonry, 0.3 + 1.05 * i, 1.35 + 1.05 * i, 0);
    masonry_block(masonry, (xyz){0, 3.45, 0}, (xyz){0.76, 0.2, 0.76});
    masonry_block(masonry, (xyz){0, 3.67, 0}, (xyz){1, 0.21, 1});
}

static void build_stump(masonry *masonry)
{
    build_plinth(masonry);
    masonry_drum(masonry, 0.3, 1.4, 0.25);
}

static void build_drum(masonry *masonry)
{
    masonry_drum(masonry, 0, 1.05, 0.06);
}

static void build_lintel(masonry *masonry)
{
    masonry_block(masonry, (xyz){0}, (xyz){3.8, 0.45, 0.7});
    masonry_block(masonry, (xyz){-1.1, 0.48, 0}, (xyz){1.8, 0.2, 1});
    masonry_block(masonry, (xyz){0.4, 0.48, 0}, (xyz){1.15, 0.2, 1});
}

static void build_block(masonry *masonry)
{
    masonry_block(masonry, (xyz){0}, (xyz){0.8, 0.36, 0.5});
}

static const struct {
    const char *name;
    void (*build)(masonry *masonry);
} pieces[PIECE_COUNT] = {
    [PIECE_GABLE] = {"gable", build_gable},
    [PIECE_ARCH] = {"arch", build_arch},
    [PIECE_BROKEN_ARCH] = {"broken-arch", build_broken_arch},
    [PIECE_WALL] = {"wall", build_wall},
    [PIECE_LOW_WALL] = {"low-wall", build_low_wall},
    [PIECE_PAVING] = {"paving", build_paving},
    [PIECE_WORN_PAVING] = {"worn-paving", build_worn_paving},
    [PIECE_STEPS] = {"steps", build_steps},
    [PIECE_COLUMN] = {"column", build_column},
    [PIECE_STUMP] = {"stump", build_stump},
    [PIECE_DRUM] = {"drum", build_drum},
    [PIECE_LINTEL] = {"lintel", build_lintel},
    [PIECE_BLOCK] = {"block", build_block},
};

const char *piece_name(piece piece)
{
    return pieces[piece].name;
}

sward_status piece_build(piece piece, tile_pool *pool, attachment **pages, sward_error *error)
{
    masonry masonry = {.draws = (uint64_t)piece << 32};
    buffer geometry = {0};
    pieces[piece].build(&masonry);
    sward_status status = masonry_finish(&masonry, PIECE_TEXEL_M, &geometry, error);
    if (status == SWARD_OK)
        status = pages_cut(pool, buffer_span(&geometry), pages, error);
    buffer_free(&geometry);
    return status;
}
