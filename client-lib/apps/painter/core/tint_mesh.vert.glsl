#version 300 es

uniform mat4 to_clip;
uniform mat4x3 to_eye;
uniform vec2 plot;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texel;
centroid out vec2 place; // in texels of the atlas
invariant gl_Position;

void main()
{
    place = plot + texel;
    gl_Position = to_clip * vec4(to_eye * vec4(position, 1.0), 1.0);
}
