layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec2 vertex_texel;
layout(location = 4) in vec4 vertex_colour;
#ifdef BEAT
layout(location = 5) in vec2 vertex_anchor;
#endif

// Derivatives need values at the pixel's centre. The rest must stay within the triangle, and so in its chart.
out vec3 position_at_centre;
centroid out vec3 position, normal;
#ifdef LIT
out vec3 local; // as it is without the beat, so that its looks move with it
out vec2 uv;
centroid out vec4 uvs; // in its image, and in the maps
centroid out vec3 colour;
#endif
#ifdef MOTION
centroid out vec4 clip_now, clip_before;
#endif

invariant gl_Position;

vec3 swayed(vec3 at_rest, int when)
{
#ifdef BEAT
    float mask = mask_at(vertex_anchor + float(MAP_PLACE_STEPS) * mesh.plot);
    return at_rest + beat_shift(when) * (mask * mesh.is_paintable);
#else
    return at_rest;
#endif
}

void main()
{
    vec3 at_rest = (mesh.to_local * vec4(vertex_position, 1)).xyz;
    position = position_at_centre = swayed(at_rest + land.offset, NOW);
    normal = mat3(mesh.to_local) * vertex_normal;
    gl_Position = to_clip * vec4(position, 1);
#ifdef MOTION
    clip_now = gl_Position;
    clip_before = to_clip_before * vec4(swayed(at_rest + land.offset, BEFORE), 1);
#endif
#ifdef LIT
    local = at_rest;
    uv = vertex_uv;
    uvs = vec4(vertex_uv, (vertex_texel + mesh.plot) / land.map_span);
    vec3 own = pow(vertex_colour.rgb / 255.0 + 1e-6, vec3(2.2));
    colour = mesh.barren_colour * mix(vec3(1), own, mesh.keeps_own_colours);
#endif
}
