// One patch of a terrain; patches.h tells how they fit together.

uniform sampler2D heights;
uniform ivec3 patch_samples; // the first in X and Z, and the stride
uniform vec4 patch_morph;    // where morphing starts and ends, the eye's clearance, and a height for holes

out vec3 local;
centroid out vec3 position, normal;
centroid out float hole;
#ifdef MOTION
centroid out vec4 clip_now, clip_before;
#endif

invariant gl_Position;

vec3 point_at(ivec2 vertex)
{
    vec2 samples = clamp(vec2(patch_samples.xy + vertex * patch_samples.z), vec2(0), land.last_sample);
    vec2 metres = samples * land.cell_m;
    return vec3(metres.x, texelFetch(heights, vertex + PATCH_BORDER, 0).r, metres.y);
}

bool is_hole(vec3 point)
{
    return point.y > 0.5 * HOLE_M;
}

float slope_along(ivec2 vertex, vec3 point, ivec2 reach)
{
    vec3 before = point_at(vertex - reach), after = point_at(vertex + reach);
    vec3 run = (is_hole(after) ? point : after) - (is_hole(before) ? point : before);
    return run.y / max(run.x + run.z, 1e-6);
}

vec3 normal_at(ivec2 vertex, vec3 point, int reach)
{
    return normalize(
        vec3(-slope_along(vertex, point, ivec2(reach, 0)), 1, -slope_along(vertex, point, ivec2(0, reach))));
}

void main()
{
    ivec2 vertex = ivec2(gl_VertexID % (PATCH_CELLS + 1), gl_VertexID / (PATCH_CELLS + 1));
    ivec2 even = vertex & ~1;
    if (land.other_diagonal > 0.5) {
        vertex.x = PATCH_CELLS - vertex.x;
        even.x = PATCH_CELLS - even.x;
    }
    vec3 fine = point_at(vertex), coarse = point_at(even);
    float distance_m = length(vec3(fine.xz + land.offset.xz, patch_morph.z));
    float morph = clamp((distance_m - patch_morph.x) / (patch_morph.y - patch_morph.x), 0.0, 1.0);
    if (is_hole(fine) || is_hole(coarse))
        morph = floor(morph);

    local = morph == 1.0 ? coarse : morph == 0.0 ? fine : mix(fine, coarse, morph);
    normal = mix(normal_at(vertex, fine, 1), normal_at(even, coarse, 2), morph);
    hole = float(is_hole(local));
    if (is_hole(local))
        local.y = patch_morph.w;
    position = local + land.offset;
    gl_Position = to_clip * vec4(position, 1);
#ifdef MOTION
    clip_now = gl_Position;
    clip_before = to_clip_before * vec4(position, 1);
#endif
}
