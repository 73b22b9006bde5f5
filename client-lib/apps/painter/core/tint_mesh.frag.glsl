#version 300 es
precision highp float;

uniform sampler2D atlas;
uniform sampler2D chart; // the colour of each byte
uniform vec2 opacity;    // where the channel is neutral, and where it is not
uniform float paintable;

centroid in vec2 place;
out vec4 colour;

void main()
{
    float byte = 255.0 * texture(atlas, place / vec2(textureSize(atlas, 0))).r;
    vec4 charted = texelFetch(chart, ivec2(byte + 0.5, 0), 0);
    colour = vec4(charted.rgb, paintable * mix(opacity.x, opacity.y, charted.a));
}
