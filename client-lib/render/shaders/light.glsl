// Sun, sky, haze and the way to the screen.

uniform sampler2DArrayShadow shadow_maps;

const float SUN_POWER = 3.0;

// Light that has bounced between dry blades comes out deeper in colour than any one of them.
const vec3 STRAW_FROM_AFAR = vec3(0.66, 0.67, 0.58);

// Straw is lit by the straw around it as much as by the sky, which keeps its shade from looking like mud.
const vec3 AMONG_STRAW = vec3(2.0, 1.55, 1.0);

vec3 sky_colour(vec3 direction)
{
    float up = max(direction.y, 0.0), dusk = 1.0 - smoothstep(0.1, 0.45, frame.sun_direction.y);
    vec3 air = mix(vec3(0.025, 0.1, 0.34), vec3(0.11, 0.29, 0.62), exp2(-4.5 * up));
    air = mix(air, vec3(0.5, 0.66, 0.8), exp2(-15.0 * up));

    // The air toward the sun takes its colour, and more of it the lower both are.
    float toward = 0.5 + 0.5 * clamp(dot(direction, frame.sun_direction), -0.99, 1.0);
    float low = exp2(-mix(12.0, 6.5, dusk) * up), sunward = pow(toward, 4.0);
    float glow = low * (0.8 * sunward + dusk * (0.22 + 0.35 * sunward)) + 0.2 * pow(toward, 50.0);
    vec3 warmth = mix(vec3(1), mix(vec3(0.35, 1.2, 1.5), vec3(1.25, 0.78, 0.22), sqrt(low)), dusk);
    return air * frame.daylight * (1.0 - 0.9 * dusk * sunward * low) + frame.sun_light * glow * warmth;
}

// From the sky above and the field below. Some is left at night, as from the moon.
vec3 ambient_light(vec3 normal)
{
    vec3 sky = frame.daylight * vec3(0.4, 0.54, 0.74) + vec3(0.02, 0.04, 0.12);
    return mix(frame.daylight * vec3(0.17, 0.2, 0.11), sky, 0.5 + 0.5 * normal.y);
}

// A filmic curve, under which bright colours pale as they do on film; then nearly sRGB.
vec4 on_screen(vec3 light)
{
#ifdef RAW
    return vec4(light, 1);
#else
    float grey = dot(light, vec3(0.3, 0.55, 0.15));
    light = 0.85 * max(mix(light, vec3(grey), 0.04 + 0.12 * min(grey, 1.0)), 0.0);
    vec3 mapped = light * (2.51 * light + 0.12) / (light * (2.43 * light + 0.75) + 0.2);
    return vec4(pow(clamp(mapped, 1e-6, 1.0), vec3(1.0 / 2.2)), 1);
#endif
}

// The light that the air adds on the way to the eye, and in alpha the share that it lets through.
vec4 haze_before(vec3 position)
{
    float distance_m = length(position);
    float clear = exp2(-distance_m * frame.haze_per_m);
    vec3 horizon = sky_colour(vec3(position.x, 0, position.z) / distance_m);
    return vec4(horizon * (1.0 - clear) * (1.0 - 0.3 * clear), clear);
}

// How thick the fractal noise must be to be cloud.
float cloud_edge()
{
    float clear = 1.0 - 2.0 * frame.clouds;
    return 0.5 + clear * (0.17 + 0.4 * pow(abs(clear), 6.0));
}

float sun_past_clouds(vec3 world)
{
    // Shadows slant with the sun, so that they cross a wall as they do the ground.
    vec2 level = world.xz - world.y * frame.sun_direction.xz / max(frame.sun_direction.y, 0.5);

    // Levels start at the world's origin and at time 0, so that is put in a wide clearing.
    vec2 place = (level - vec2(frame.cloud_drift_m, 0)) / CLOUD_PERIOD_M + vec2(0.71, 0.51);
    float thickness = textureLod(noise, place, 2.0).g;
    return 1.0 - 0.55 * smoothstep(0.0, 0.08, thickness - cloud_edge());
}

// How much sun a map lets by, and how far the map can be trusted there: it fades out toward its edges.
// `shift` is in texels.
vec2 sun_in_map(int cascade, vec3 position, vec2 shift)
{
#ifdef OWN_SHADOWS
    vec3 clip = (frame.to_shadow[cascade] * vec4(position, 1)).xyz;
    vec3 place = 0.5 + 0.5 * clip;
    float edge = max(max(abs(clip.x), abs(clip.y)), abs(clip.z));
    place.xy += shift / vec2(textureSize(shadow_maps, 0).xy);
    float sun = texture(shadow_maps, vec4(place.xy, float(cascade), place.z));
    return vec2(sun, clamp(5.0 - 5.0 * edge, 0.0, 1.0));
#else
    return vec2(1, 0);
#endif
}

// A low sun draws each texel out over many metres, so the edge needs softening.
vec2 soft_sun_in_map(int cascade, vec3 position)
{
    vec2 shift = vec2(1.1, 0.55), sun = vec2(0);
    for (int i = 0; i < 4; i++, shift = vec2(-shift.y, shift.x))
        sun += 0.25 * sun_in_map(cascade, position, shift);
    return sun;
}

float sun_past_hills(vec3 position, vec3 ground_normal)
{
#ifdef SECTOR
    // A wall's or a ceiling's own normal may lead into the terrain.
    ground_normal = vec3(0, 1, 0);
#endif
    vec2 sun = soft_sun_in_map(1, position + ground_normal * (2.5 * frame.shadow_texel_m.y));
    return mix(1.0, sun.x, sun.y) * sun_past_clouds(frame.eye + position);
}

float sun_past_meshes(vec3 position, vec3 ground_normal)
{
#ifdef MESH_SHADOWS
    vec2 near = vec2(1, 0), far = soft_sun_in_map(3, position + ground_normal * (1.8 * frame.shadow_texel_m.w));
    if (frame.shadow_texel_m.z > 0.0)
        near = soft_sun_in_map(2, position + ground_normal * (1.8 * frame.shadow_texel_m.z));
    return mix(mix(1.0, far.x, far.y), near.x, near.y);
#else
    return 1.0;
#endif
}

// `likely` is the share of sun that gets this deep into grass on average.
float sun_past_blades(vec3 position, float likely)
{
    vec2 sun = sun_in_map(0, position + frame.sun_direction * (2.0 * frame.shadow_texel_m.x), vec2(0));
    return mix(likely, sun.x, 0.85 * sun.y * clamp(3.0 - length(position) / 9.0, 0.0, 1.0));
}

// The light that a field sends back when its blades are too small to tell apart, for a white field.
vec3 field_light(vec3 ground_normal, vec3 to_eye, float sun, float dryness)
{
    float facing = sqrt(smoothstep(-0.08, 1.0, dot(ground_normal, frame.sun_direction)));
    float behind = max(-dot(to_eye, frame.sun_direction), 0.0);
    float grazing = 1.0 - abs(dot(ground_normal, to_eye));
    vec3 ambient = ambient_light(ground_normal) * mix(vec3(1), AMONG_STRAW, dryness);
    vec3 scattered = vec3(0.52) + vec3(0.75, 0.6, 0.15) * behind * behind;
    return (frame.sun_light * scattered * (SUN_POWER * facing * sun) + 0.7 * ambient) *
           (0.62 + 0.3 * grazing * grazing);
}
