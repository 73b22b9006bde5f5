// What a fragment is in the passes that are not lit.

out vec4 fragment;

vec4 unlit(vec3 position, vec3 normal)
{
#if defined(DISTANCE)
    return vec4(vec3(1.0 - log2(1.0 + length(position)) / 12.0), 1);
#elif defined(SUN_DEPTH)
    return vec4(vec3(1.0 - gl_FragCoord.z), 1);
#elif defined(NORMALS)
    return vec4(0.5 + 0.5 * normalize(dot(normal, position) > 0.0 ? -normal : normal), 1);
#else
    return vec4(1);
#endif
}
