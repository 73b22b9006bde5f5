#version 300 es
precision highp float;

uniform sampler2D chart;
uniform float opacity;

in vec2 place;
in float solid; // under 1 beside a hole
out vec4 colour;

void main()
{
    if (solid < 0.999)
        discard;
    colour = vec4(texture(chart, place).rgb, opacity);
}
