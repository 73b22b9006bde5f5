// One tile that is not at rest, at its place in the atlas.

layout(location = 0) in vec4 tile_place;  // its first texel on the terrain; its slot; whether it just woke
layout(location = 1) in vec4 tile_clocks; // and their ticks; see stomp.frag.glsl
layout(location = 2) in uvec4 tile_stamps;

uniform sampler2D state;

flat out vec4 place;
flat out vec2 clocks, ticks;
flat out uvec4 reaching; // a bit for each stamp

void main()
{
    place = tile_place;
    clocks = tile_clocks.xy;
    ticks = tile_clocks.zw;
    reaching = tile_stamps;
    int slot = int(tile_place.z);
    ivec2 corner = ivec2(slot % STOMP_TILES_ACROSS, slot / STOMP_TILES_ACROSS);
    corner += ivec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * vec2(corner * STOMP_TILE_SIDE) / vec2(textureSize(state, 0)) - 1.0, 0, 1);
}
