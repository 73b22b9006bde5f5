#version 300 es
// A grid of squares over part of a terrain, with no vertex data but its heights.

uniform mat4 to_clip;
uniform vec3 corner; // from the eye
uniform vec2 extent;
uniform highp sampler2D heights;

out vec2 place;
out float solid;
invariant gl_Position;

void main()
{
    const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));
    int squares = textureSize(heights, 0).x - 1;
    int square = gl_VertexID / 6;
    ivec2 at = ivec2(square % squares, square / squares) + corners[gl_VertexID % 6];
    vec2 height = texelFetch(heights, at, 0).rg;
    place = vec2(at) / float(squares);
    solid = height.g;
    gl_Position = to_clip * vec4(corner + vec3(place.x * extent.x, height.r, place.y * extent.y), 1.0);
}
