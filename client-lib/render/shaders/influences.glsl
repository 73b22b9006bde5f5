// Dryness and wind at a place on a surface: its maps, then its volumes, by the rules of placement.

struct Influences {
    float dryness;
    float wind; // response, 0..2
    vec2 wind_direction;
};

uniform sampler2D dryness_map, wind_map;

#ifdef VOLUMES
uniform vec4 volumes[6 * MOST_VOLUMES];
uniform int volume_count;

// Inward from the boundary of a box, a sphere or a capsule.
float depth_in(float shape, vec3 half_m, vec3 own)
{
    if (shape < 0.5) {
        vec3 depths = half_m - abs(own);
        return min(depths.x, min(depths.y, depths.z));
    }
    if (shape < 1.5) {
        float radii = length(own / half_m);
        float steepness = length(own / (half_m * half_m));
        float least_m = min(half_m.x, min(half_m.y, half_m.z));
        return (1.0 - radii) * (steepness > 1e-12 ? radii / steepness : least_m);
    }
    return half_m.x - length(vec3(own.x, max(abs(own.y) - half_m.y + half_m.x, 0.0), own.z));
}

void apply_volume(int at, vec3 local, inout Influences here)
{
    vec4 extent = volumes[at + 3], authored = volumes[at + 4], manner = volumes[at + 5];
    vec3 own = vec4(local, 1) * mat3x4(volumes[at], volumes[at + 1], volumes[at + 2]);
    float weight = clamp(depth_in(manner.z, extent.xyz, own) / extent.w, 0.0, 1.0);

    vec2 current = vec2(here.dryness, here.wind);
    vec2 weights = weight * authored.zw;
    vec2 from_neutral = (authored.xy - vec2(0, 1)) * weights;
    current = manner.w < 0.5 ? current * (1.0 + from_neutral)
            : manner.w < 1.5 ? current + from_neutral
                             : mix(current, authored.xy, weights);
    here.dryness = current.x;
    here.wind = current.y;
    if (manner.xy != vec2(0))
        here.wind_direction = normalize(mix(here.wind_direction, manner.xy, weight) + 1e-5);
}
#endif

// `uv` is the same place in the maps.
Influences influences_at(vec3 local, vec2 uv)
{
    Influences here = Influences(0.0, 1.0, land.wind_direction);
#ifdef DRYNESS_MAP
    here.dryness = textureLod(dryness_map, uv, 0.0).r;
#endif
#ifdef WIND_MAP
    float steps = 255.0 * textureLod(wind_map, uv, 0.0).r;
    here.wind = min(steps / 127.0, 1.0) + max(steps - 129.0, 0.0) / 126.0;
#endif
#ifdef VOLUMES
    for (int i = 0; i < volume_count; i++)
        apply_volume(6 * i, local, here);
    here.dryness = clamp(here.dryness, 0.0, 1.0);
    here.wind = clamp(here.wind, 0.0, 2.0);
#endif
    return here;
}
