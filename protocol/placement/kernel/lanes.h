/* Arithmetic on LANES numbers at once, through the compiler's vector extensions.
 *
 * Everything here gives the same bits at any width. Intrinsics appear only where they are exactly the
 * portable code beside them, and faster. */
#ifndef SWARD_KERNEL_LANES_H
#define SWARD_KERNEL_LANES_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) && LANES > 1
#include <immintrin.h>
#if LANES == 16
#define X86(name) _mm512_##name
#define X86_BITS __m512i
#elif LANES == 8
#define X86(name) _mm256_##name
#define X86_BITS __m256i
#else
#define X86(name) _mm_##name
#define X86_BITS __m128i
#endif
#endif

#define LANES_INLINE static inline __attribute__((always_inline))

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));

/* What a comparison gives: all ones or all zeros in each lane. */
typedef ints mask;

LANES_INLINE floats all_floats(float value)
{
    return value - (floats){0};
}

LANES_INLINE ints all_ints(int32_t value)
{
    return value + (ints){0};
}

LANES_INLINE words lane_numbers(void)
{
    words numbers = {0};
    for (uint32_t lane = 0; lane < LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

LANES_INLINE floats to_floats(ints value)
{
    return __builtin_convertvector(value, floats);
}

/* Toward zero. Processors disagree on what does not fit, so every lane must. */
LANES_INLINE ints to_ints(floats value)
{
    return __builtin_convertvector(value, ints);
}

LANES_INLINE ints pick_ints(mask which, ints yes, ints no)
{
    return (which & yes) | (~which & no);
}

LANES_INLINE floats pick(mask which, floats yes, floats no)
{
    return (floats)pick_ints(which, (ints)yes, (ints)no);
}

/* NOLINTBEGIN(portability-simd-intrinsics) */
LANES_INLINE floats lesser(floats a, floats b)
{
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return pick(a < b, a, b);
#endif
}

LANES_INLINE floats greater(floats a, floats b)
{
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return pick(a > b, a, b);
#endif
}
LANES_INLINE ints lesser_ints(ints a, ints b)
{
#if defined(X86) && LANES > 4
    return (ints)X86(min_epi32)((X86_BITS)a, (X86_BITS)b);
#else
    return pick_ints(a < b, a, b);
#endif
}
/* NOLINTEND(portability-simd-intrinsics) */

LANES_INLINE floats root_of(floats value)
{
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    for (int lane = 0; lane < LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

LANES_INLINE floats clamped(floats value, float low, float high)
{
    return lesser(greater(value, all_floats(low)), all_floats(high));
}

LANES_INLINE floats magnitude(floats value)
{
    return (floats)((ints)value & INT32_MAX);
}

LANES_INLINE floats between(floats from, floats to, floats share)
{
    return from + (to - from) * share;
}

/* Each word as two signed 16-bit numbers. */
typedef int16_t pairs __attribute__((vector_size(4 * LANES)));

/* The sum of the squares of each pair. */
LANES_INLINE ints squared_lengths(pairs both)
{
#ifdef X86
    return (ints)X86(madd_epi16)((X86_BITS)both, (X86_BITS)both);
#else
    const ints low = (ints)((words)both << 16) >> 16;
    const ints high = (ints)both >> 16;
    return low * low + high * high;
#endif
}

/* One bit for each lane, lane 0 lowest. */
LANES_INLINE uint32_t mask_bits(mask which)
{
#if defined(X86) && LANES == 16
    return _mm512_movepi32_mask((X86_BITS)which);
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((floats)which);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)which[lane] & 1U << lane;
    return bits;
#endif
}

/* Loads a word for each lane. */
LANES_INLINE words gather(const uint32_t *table, ints places)
{
#if defined(X86) && LANES == 16
    return (words)_mm512_i32gather_epi32((X86_BITS)places, table, 4);
#elif defined(X86) && LANES == 8
    return (words)_mm256_i32gather_epi32((const int *)table, (X86_BITS)places, 4);
#else
    words loaded = {0};
    for (int lane = 0; lane < LANES; lane++)
        loaded[lane] = table[places[lane]];
    return loaded;
#endif
}

#endif
