// Reads a terrain's stomp map. This file needs nothing else, so that an engine can put it in a vertex shader
// of its own; sward_stomps_map gives the arguments.
//
// The map is aligned with the terrain, and only its tiles that are not at rest are stored. RG is the
// direction in X and Z, and A the flattening. B is the bend, plus 2 for each 5 cm of clearance from a
// capsule, which counts as deform.glsl has it.

struct SwardStomp {
    vec3 toward;
    float bend, flatten, clearance_m;
};

SwardStomp sward_stomp_at(highp usampler2D pages, highp sampler2D tiles, float texel_m, vec2 local_m)
{
    // A tile repeats the first row and column of the next, so filtering never leaves it.
    vec2 place = max(local_m / texel_m, 0.0);
    ivec2 tile = min(ivec2(place) / 31, textureSize(pages, 0) - 1);
    int slot = int(texelFetch(pages, tile, 0).r) - 1;
    if (slot < 0)
        return SwardStomp(vec3(0), 0.0, 0.0, 0.0);

    ivec2 first = 32 * ivec2(slot % 64, slot / 64) + min(ivec2(place) - 31 * tile, 30);
    vec2 share = fract(place), toward = vec2(0);
    vec3 sums = vec3(0);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 weights = mix(1.0 - share, share, vec2(corner));
        vec4 texel = texelFetch(tiles, first + corner, 0);
        float steps = floor(texel.b / 2.0);
        vec3 amounts = weights.x * weights.y * vec3(texel.b - 2.0 * steps, texel.a, steps / 20.0);
        sums += amounts;
        toward += texel.rg * (amounts.x + amounts.y + amounts.z);
    }
    toward = normalize(toward + vec2(1e-9, 0));
    return SwardStomp(vec3(toward.x, 0, toward.y), min(sums.x, 1.0), min(sums.y, 1.0), sums.z);
}
