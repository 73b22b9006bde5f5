#version 300 es
precision highp float;

uniform sampler2D chart;
uniform vec2 opacity; // where the channel is neutral, and where it is not

in vec2 place;
in float solid; // under 1 beside a hole
out vec4 colour;

void main()
{
    if (solid < 0.999)
        discard;
    vec4 charted = texture(chart, place);
    colour = vec4(charted.rgb, mix(opacity.x, opacity.y, charted.a));
}
