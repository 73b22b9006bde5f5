// What every shader is told. Positions count from the eye, along the world's axes, unless they are named
// "local": those count from the surface's origin. Colours are linear.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArrayShadow;

const float TURN = 6.2831853;

layout(std140) uniform Frame {
    mat4 to_shadow[2];
    vec3 eye; // in the world
    float flutter_phase;
    vec3 sun_direction;
    float haze_per_m;
    vec3 sun_light;
    float daylight;
    vec2 shadow_texel_m;
} frame;

layout(std140) uniform Land {
    vec3 offset; // of its origin
    float detail_distance_m;
    vec3 living_colour;
    float draw_distance_m;
    vec3 dead_colour;
    float wind_strength;
    vec3 bare_colour;
    float other_diagonal;
    vec2 size_m;
    vec2 cell_m;
    vec2 wind_direction;
    vec2 gust_drift;
    vec2 last_sample;
    vec2 altitudes_m;   // between which grass grows
    float least_upward; // the least Y of a normal that it grows on
} land;

layout(std140) uniform Plant {
    vec3 root_colour;
    float curve;
    vec3 tip_colour;
    float stiffness;
    vec3 bloom_colour;
    float is_own_mesh;
} plant;

uniform mat4 to_clip;
uniform sampler2D noise;
