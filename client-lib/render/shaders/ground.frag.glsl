in vec3 local; // at the pixel's centre, which choosing a mipmap needs
centroid in vec3 position, normal;
centroid in float hole;

#ifdef LIT
uniform sampler2D cover_map, layer_map, clearing_map;

float density_at(vec2 uv)
{
    float density = textureLod(density_map, uv, 0.0).r;
#ifdef CLEARINGS
    vec2 cleared = textureLod(clearing_map, uv, 0.0).rg;
    density = mix(cleared.g, cleared.r, density);
#endif
    return density;
}

// Imported layers meet along ragged edges. What none of them claims has the first one's colour.
vec3 bare_colour(vec2 uv, vec4 fine)
{
#ifdef LAYERS
    vec4 weights = textureLod(layer_map, uv, 0.0) * (0.4 + 1.2 * vec4(fine.g, fine.a, 1.0 - fine.g, fine.r));
    weights = weights * weights * weights + vec4(1e-4, 0, 0, 0);
    return (land.bare_colours * weights).rgb / dot(weights, vec4(1));
#else
    return land.bare_colours[0].rgb;
#endif
}

// Trodden earth: damp and dusty stretches and grit, and toward the verge darker soil under stray stalks.
vec3 earth_colour(vec3 bare, vec4 broad, vec4 fine, float verge)
{
    vec3 earth = bare * mix(0.76, 1.2, smoothstep(0.2, 0.8, broad.g));
    earth *= (0.62 + 0.76 * fine.g) * (0.15 + 1.7 * fine.a) * (0.7 + 0.6 * broad.a) * (1.0 - 0.4 * verge);
    float strays = smoothstep(0.7, 0.85, fine.b + 0.3 * verge + 0.5 * (broad.r - 0.6));
    return mix(earth, 0.8 * land.dead_colour, 0.55 * strays);
}

vec3 lit()
{
    vec3 n = normalize(normal), to_eye = normalize(-position);
    vec2 world = frame.eye.xz + (local.xz + land.offset.xz);
    vec4 broad = texture(noise, mat2(0.6, 0.8, -0.8, 0.6) * world / 13.0, SHARPER);
    vec4 fine = texture(noise, world / FINE_M, SHARPER);

    vec2 uv = local.xz / land.map_span;
    vec4 preset = preset_at(uv, fine);
    float growth = density_at(uv) * textureLod(cover_map, uv, 0.0).r * preset.a;
    growth *= within_limits(local, n);
    float ragged = 0.7 * min(4.0 * growth, 1.0) * (fine.b + broad.g + fine.g - 1.5);
    float turf = smoothstep(0.25, 0.6, growth + ragged);

    Influences here = influences_at(local, uv);
#ifdef DRYNESS_MAP
    float dead = textureLod(dryness_map, uv, 0.0).r;
#else
    float dead = 0.0;
#endif
    vec3 tint = swathe_tint(world);
    float stalks = texture(noise, mat2(0.8, -0.6, 0.6, 0.8) * world / 4.7, SHARPER).b;
    vec3 albedo = mix(earth_colour(bare_colour(uv, fine), broad, fine, min(5.0 * growth, 1.0)),
                      turf_colour(broad, fine, stalks, tint, smoothstep(0.05, 0.9, dead)), turf);

    float sun = sun_past_hills(position, n) * sun_past_meshes(position, n) * sun_past_host(position + 0.03 * n);
    float shelter = growth * (1.0 - 0.5 * here.dryness);
    float direct = max(dot(n, frame.sun_direction), 0.0) * sun;
    direct *= sun_past_blades(position, 1.0 - 0.4 * shelter) * (1.0 - 0.45 * shelter * shelter);

    // Grit is lighter where it falls away toward the sun.
    vec4 sunward = texture(noise, (world + 0.008 * frame.sun_direction.xz) / FINE_M, SHARPER);
    direct *= clamp(1.0 + mix(2.6 * (fine.a - sunward.a), 0.5 * (fine.b - sunward.b), turf), 0.2, 1.8);
    vec3 lamps = lamplight(position, n, vec3(0), 0.0, vec3(0));
    vec3 past_blades = mix(vec3(1.0 - 0.3 * growth), 0.9 * AMONG_STRAW, dead * turf);
    vec3 near = albedo * (frame.sun_light * (SUN_POWER * direct) + (ambient_light(n) + lamps) * past_blades);

    vec3 far = field_from_afar(preset.rgb, here, world, tint, broad, n, to_eye, sun, lamps);

    vec4 haze = haze_before(position);
    float remote = remoteness(length(position));
    return mix(near, far, turf * remote * sqrt(remote)) * haze.a + haze.rgb;
}
#endif

void main()
{
#ifdef LIT
    fragment = on_screen(lit());
#else
    fragment = unlit(position, normal);
#endif
    // A triangle with a hole at any corner is left out whole.
    if (hole != 0.0)
        discard;
}
