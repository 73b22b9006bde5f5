#version 300 es

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;

uniform mat4 to_clip;

out vec4 colour;

void main()
{
    colour = tint;
    gl_Position = to_clip * vec4(position, 1);
}
