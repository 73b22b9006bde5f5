/* Between one vector for each of four words, and four words in a row for each lane. */
#ifndef SWARD_KERNEL_ROWS_H
#define SWARD_KERNEL_ROWS_H

#include "placement/kernel/kernel.h"
#include "placement/kernel/lanes.h"

#if LANES == 1
#define GROUP 1

LANES_INLINE void transpose(const words rows[4])
{
    (void)rows;
}
#else
#define GROUP 4

/* Shuffles within each group of four lanes, which is one instruction everywhere. */
#define IN_GROUP(at, a, b, c, d) (at) + (a), (at) + (b), (at) + (c), (at) + (d)
#if LANES == 4
#define IN_EACH_GROUP(...) IN_GROUP(0, __VA_ARGS__)
#elif LANES == 8
#define IN_EACH_GROUP(...) IN_GROUP(0, __VA_ARGS__), IN_GROUP(4, __VA_ARGS__)
#else
#define IN_EACH_GROUP(...) \
    IN_GROUP(0, __VA_ARGS__), IN_GROUP(4, __VA_ARGS__), IN_GROUP(8, __VA_ARGS__), IN_GROUP(12, __VA_ARGS__)
#endif
#define SHUFFLED(a, b, ...) __builtin_shufflevector(a, b, IN_EACH_GROUP(__VA_ARGS__))

/* Afterward, each group of rows[i] holds the four words of the group's lane i; and the reverse. */
LANES_INLINE void transpose(words rows[4])
{
    const words a = SHUFFLED(rows[0], rows[1], 0, LANES, 1, LANES + 1);
    const words b = SHUFFLED(rows[0], rows[1], 2, LANES + 2, 3, LANES + 3);
    const words c = SHUFFLED(rows[2], rows[3], 0, LANES, 1, LANES + 1);
    const words d = SHUFFLED(rows[2], rows[3], 2, LANES + 2, 3, LANES + 3);
    rows[0] = SHUFFLED(a, c, 0, 1, LANES, LANES + 1);
    rows[1] = SHUFFLED(a, c, 2, 3, LANES + 2, LANES + 3);
    rows[2] = SHUFFLED(b, d, 0, 1, LANES, LANES + 1);
    rows[3] = SHUFFLED(b, d, 2, 3, LANES + 2, LANES + 3);
}
#endif

/* Loads a cell for each lane. Plain loads and a transposition are several times faster than a gather for each
 * word, and need no special instruction. */
LANES_INLINE void gather_cells(const cell *table, const ints *places, words loaded[4])
{
#define ROW(lane) ((const void *)&table[(*places)[lane]])
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
#if LANES == 1
        loaded[i] = (words){table[(*places)[0]].words[i]};
#elif LANES == 4
        __builtin_memcpy(&loaded[i], ROW(i), sizeof(cell));
#elif LANES == 8
        loaded[i] = (words)_mm256_loadu2_m128i(ROW(i + 4), ROW(i));
#else
        __m512i all = _mm512_broadcast_i32x4(_mm_loadu_si128(ROW(i)));
        all = _mm512_inserti32x4(all, _mm_loadu_si128(ROW(i + 4)), 1);
        all = _mm512_inserti32x4(all, _mm_loadu_si128(ROW(i + 8)), 2);
        loaded[i] = (words)_mm512_inserti32x4(all, _mm_loadu_si128(ROW(i + 12)), 3);
#endif
    }
#undef ROW
    transpose(loaded);
}

#endif
