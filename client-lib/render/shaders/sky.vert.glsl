// One triangle over the whole picture, behind everything.

out vec3 ray;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    vec4 near = inverse(to_clip) * vec4(corner, -1, 1);
    ray = near.xyz / near.w;
    gl_Position = vec4(corner, 1, 1);
}
