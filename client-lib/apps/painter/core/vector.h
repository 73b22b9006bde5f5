/* Points and directions of the world, in doubles, which a level far from the origin needs. */
#ifndef SWARD_PAINTER_VECTOR_H
#define SWARD_PAINTER_VECTOR_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

#define UPWARD ((vector){0, 1, 0})

static inline vector vector_of(const double numbers[3])
{
    return (vector){numbers[0], numbers[1], numbers[2]};
}

static inline void vector_store(vector v, double numbers[3])
{
    numbers[0] = v.x;
    numbers[1] = v.y;
    numbers[2] = v.z;
}

static inline vector along(vector from, vector direction, double times)
{
    return (vector){from.x + direction.x * times, from.y + direction.y * times, from.z + direction.z * times};
}

static inline vector between(vector from, vector to)
{
    return along(to, from, -1);
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector scaled(vector v, double times)
{
    return along((vector){0}, v, times);
}

static inline double length(vector v)
{
    return sqrt(dot(v, v));
}

static inline vector unit(vector v)
{
    return scaled(v, 1 / length(v));
}

#endif
