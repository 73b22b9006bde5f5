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
const int NOW = 0, BEFORE = 1;

layout(std140) uniform Frame {
    mat4 to_shadow[4];
    vec3 eye; // in the world
    float detail;
    vec3 sun_direction;
    float haze_per_m;
    vec3 sun_light;
    float daylight;
    vec4 shadow_texel_m; // of blades, terrains, and meshes near and far; 0 for a map that is not in use
    vec2 flutter_phases;
    float clouds;
    float cloud_drift_m;
    vec2 beat_phases; // half a turn to a beat
    vec2 beat_strengths;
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
    vec2 map_span; // in metres on a terrain, and in texels on a sector
    vec2 cell_m;
    vec2 wind_direction;
    vec2 gust_drifts_m;
    vec2 last_sample;
    vec2 altitudes_m;   // between which grass grows
    float least_upward; // the least Y of a normal that it grows on
    float other_diagonal;
    float stomp_texel_m;
    float grows; // 0 if its density is
} land;

layout(std140) uniform Plant {
    vec3 root_colour;
    float curve;
    vec3 tip_colour;
    float stiffness;
    vec3 bloom_colour;
    float is_own_mesh;
} plant;

uniform sampler2D noise, density_map;
