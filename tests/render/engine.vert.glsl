// An engine's own vertex shader: one triangle a blade, shaped by the library's source.

layout(location = 0) in vec3 root;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 pose;
layout(location = 3) in vec4 vectors;

uniform mat4 to_clip;
uniform vec3 eye;
uniform float texel_m;
uniform highp usampler2D pages;
uniform highp sampler2D tiles;

void main()
{
    SwardBlade blade = SwardBlade(root, size, pose, vectors);
    SwardStomp stomp = sward_stomp_at(pages, tiles, texel_m, root.xz);
    float across = gl_VertexID == 2 ? 0.0 : float(gl_VertexID) - 0.5;
    SwardVertex vertex =
        SwardVertex(gl_VertexID == 2 ? 1.0 : 0.0, vec3(1.44 * across * sward_width_m(blade), 0, 0), vec3(0, 0, 1));
    float twist = 1.3 * (sward_lot(blade) - 0.5);
    SwardForces forces = SwardForces(0.7, twist, vec3(0), stomp.toward, stomp.bend, stomp.flatten, stomp.clearance_m);
    gl_Position = to_clip * vec4(root - eye + sward_deformed(blade, vertex, forces).from_root, 1);
}
