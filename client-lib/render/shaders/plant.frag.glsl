// A thin blade often misses the centre of a pixel that it touches, and its values would run wild there.
centroid in vec3 position, normal;
#ifdef TEXTURE
in vec2 uv;
uniform sampler2D leaf;
#endif
#ifdef LIT
centroid in vec4 colour;
centroid in vec4 leaf_place;
centroid in vec3 field;
centroid in vec4 haze;
#ifdef SECTOR
centroid in vec3 open_side;
#else
const vec3 open_side = vec3(0);
#endif

vec3 lit(vec3 albedo)
{
    float across = leaf_place.x, along = leaf_place.y, past_hills = leaf_place.z, remote = leaf_place.w;
    float dryness = colour.a;

    vec3 to_eye = normalize(-position);
    vec3 n = normalize(normal + 1e-6);
    n = dot(n, to_eye) < 0.0 ? -n : n;

    float openness = mix(mix(0.3, 0.55, dryness), 1.0, along);
    float facing = dot(n, frame.sun_direction);
    vec3 off_leaf = position + n * sign(facing) * frame.shadow_texel_m.x;
    float past_host = sun_past_host(off_leaf + 0.02 * frame.sun_direction);
    float sun = past_hills * past_host * sun_past_blades(off_leaf, mix(0.15 + 0.35 * dryness, 1.0, along));

    float behind = max(-dot(to_eye, frame.sun_direction), 0.0);
    vec3 through = mix(vec3(1.1, 1.0, 0.4), vec3(0.8, 0.68, 0.45), dryness) * (0.3 + 0.9 * behind * behind);
    vec3 scattered = 0.16 + 0.12 * dryness + 0.6 * max(facing, 0.0) + through * max(-facing, 0.0);
    vec3 halfway = normalize(to_eye + frame.sun_direction + 1e-4);
    float mirrored = max(dot(n, halfway), 0.0), skimming = 1.0 - dot(to_eye, halfway);
    float gloss = (0.09 * pow(mirrored, 8.0) + 0.2 * pow(mirrored, 48.0)) * (0.7 + 4.0 * skimming * skimming);
    float rib = 0.86 + 0.14 * min(3.0 * abs(across), 1.0);

    float glancing = 1.0 - dot(n, to_eye);
    glancing *= glancing;

    vec3 sunlight = frame.sun_light * (SUN_POWER * sun);
    vec3 shine = sunlight * gloss + frame.daylight * vec3(0.08, 0.11, 0.14) * glancing;
    vec3 ambient = ambient_light(n) * mix(vec3(1), 0.8 * AMONG_STRAW, dryness);
    vec3 near = albedo * rib * (sunlight * scattered + ambient * openness) + shine * along * along;
    vec3 far = albedo * field * mix(0.3, 1.0, past_host) * mix(vec3(1), STRAW_FROM_AFAR, dryness);
    vec3 lamps = albedo * openness * lamplight(position, n, through, 0.25, open_side);
    return (mix(near, far, remote) + lamps) * haze.a + haze.rgb;
}
#endif

void main()
{
#ifdef TEXTURE
    vec4 texel = texture(leaf, uv);
    if (texel.a < 0.4)
        discard;
#endif
#ifdef LIT
    vec3 albedo = colour.rgb;
#ifdef TEXTURE
    albedo *= mix(texel.rgb, vec3(0.6 + texel.g), colour.a);
#endif
    fragment = on_screen(lit(albedo));
#else
    fragment = unlit(position, normal);
#endif
}
