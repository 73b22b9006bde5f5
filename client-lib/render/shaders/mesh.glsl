// One placed mesh.

layout(std140) uniform Mesh {
    mat4 to_local;
    vec3 barren_colour;
    float keeps_own_colours;
    vec3 enriched_colour;
    float has_own_enriched; // a colour or an image
    vec2 plot;              // its corner, in texels
    vec2 images_per_m;      // barren and enriched; 0 for one that is laid on by the UVs
    float is_paintable;
} mesh;
