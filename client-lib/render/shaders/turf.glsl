// The ground under grass, and how that grass looks from afar, for terrains and meshes alike.

#ifdef LIT
uniform sampler2D preset_map, palette;

const float FINE_M = 2.3;

// Ground is mostly seen at a slant, where the usual choice of mipmap is a blur.
const float SHARPER = -1.3;

vec3 turf_colour(vec4 broad, vec4 fine, float stalks, vec3 tint, float dryness)
{
    vec3 living = land.living_colour * tint * (0.1 + 1.5 * fine.b * fine.b + 1.5 * stalks * stalks);
    living *= 0.6 + 0.8 * broad.g;

    // A few fallen stalks lie on top.
    living = mix(living, 0.3 * land.dead_colour, 0.6 * smoothstep(0.66, 0.8, fine.b));
    vec3 thatch = land.dead_colour * (0.3 + 0.7 * fine.b) * (0.7 + 0.6 * broad.g);
    thatch *= mix(vec3(0.6, 0.48, 0.38), vec3(1.45, 1.45, 1.5), stalks);
    return mix(living, thatch, dryness);
}

// 1 within the limits of slope and altitude, and falling to 0 just outside them.
float within_limits(vec3 local, vec3 n)
{
    float inside_m = min(local.y - land.altitudes_m.x, land.altitudes_m.y - local.y);
    return smoothstep(-0.03, 0.0, n.y - land.least_upward) * smoothstep(-0.15, 0.0, inside_m);
}

// The palette's texel for what grows here. Presets meet along ragged edges.
vec4 preset_at(vec2 uv, vec4 fine)
{
    vec2 frayed = uv + (vec2(fine.g, fine.r) - 0.5) / vec2(textureSize(preset_map, 0));
    return texelFetch(palette, ivec2(255.0 * textureLod(preset_map, frayed, 0.0).r + 0.5, 0), 0);
}

vec3 field_from_afar(vec3 preset, Influences here, vec2 world, vec3 tint, vec4 broad, vec3 n, vec3 to_eye,
                     float sun, vec3 lamps)
{
    vec3 straw = straw_colour(0.4, tint) * STRAW_FROM_AFAR;
    vec3 grass = mix(preset * preset * tint, straw, straw_share(here.dryness));
    float bent = bent_by(gust_at(world, land.gust_drifts_m.x), 0.7 * here.wind * (1.0 - 0.6 * here.dryness));
    grass = with_sheen(grass, 0.8 * bent) * tussock_at(world);
    float speckle = (0.78 + 0.44 * broad.r) * (0.7 + 0.6 * broad.a) * (1.1 - 0.15 * here.dryness);
    return grass * speckle * (field_light(n, to_eye, sun, here.dryness) + 0.7 * lamps) +
           0.9 * field_shine(n, to_eye, here.wind_direction, bent, sun);
}
#endif
