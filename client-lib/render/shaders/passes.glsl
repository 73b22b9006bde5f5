// What a fragment is in the passes that are not lit.

out vec4 fragment;
#ifdef MOTION
centroid in vec4 clip_now, clip_before;
#endif

#ifdef RAW
const bool IS_RAW = true;
#else
const bool IS_RAW = false;
#endif

vec4 unlit(vec3 position, vec3 normal)
{
#if defined(DISTANCE)
    return vec4(vec3(IS_RAW ? length(position) : 1.0 - log2(1.0 + length(position)) / 12.0), 1);
#elif defined(NORMALS)
    vec3 seen = normalize(dot(normal, position) > 0.0 ? -normal : normal);
    return vec4(IS_RAW ? seen : 0.5 + 0.5 * seen, 1);
#elif defined(MOTION)
    vec2 moved = 0.5 * (clip_now.xy / clip_now.w - clip_before.xy / max(clip_before.w, 1e-6));
    return IS_RAW ? vec4(moved, 0, 1) : vec4(0.5 + 3.0 * sign(moved) * sqrt(abs(moved)), 0.5, 1);
#else
    return vec4(vec3(1.0 - gl_FragCoord.z), 1);
#endif
}
