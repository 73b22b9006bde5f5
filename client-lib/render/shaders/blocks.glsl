// What every shader is told. Positions count from the eye, along the world's axes, unless they are named
// "local": those count from the surface's origin. Colours are linear.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp sampler2DShadow;
precision highp sampler2DArrayShadow;

const float TURN = 6.2831853;

// Where a vec2 is about time, it has this frame and then the one before.

layout(std140) uniform Frame {
    mat4 to_shadow[2];
    vec3 eye; // in the world
    float detail;
    vec3 sun_direction;
    float haze_per_m;
    vec3 sun_light;
    float daylight;
    vec2 shadow_texel_m;
    vec2 flutter_phases;
    float clouds;
    float cloud_drift_m;
} frame;

layout(std140) uniform View {
    mat4 to_clip, to_clip_before;
};

struct Lamp {
    mat4 to_map;
    vec4 place;     // and its range; all 0 for a directional light
    vec4 colour;    // and whether it has a shadow map
    vec4 direction;
    vec4 cone;      // the cosines of its outer and inner angles
};

layout(std140) uniform Lights {
    mat4 sun_to_map;
    int sun_has_map, count;
    Lamp lamps[SWARD_MOST_LIGHTS];
} lights;

layout(std140) uniform Land {
    vec3 offset; // of its origin
    float detail_distance_m;
    vec3 living_colour;
    float draw_distance_m;
    vec3 dead_colour;
    float wind_strength;
    mat4 bare_colours;
    vec2 size_m;
    vec2 cell_m;
    vec2 wind_direction;
    vec2 gust_drifts_m;
    vec2 last_sample;
    vec2 altitudes_m;   // between which grass grows
    float least_upward; // the least Y of a normal that it grows on
    float other_diagonal;
    float stomp_texel_m;
} land;

layout(std140) uniform Plant {
    vec3 root_colour;
    float curve;
    vec3 tip_colour;
    float stiffness;
    vec3 bloom_colour;
    float is_own_mesh;
} plant;

uniform sampler2D noise;
