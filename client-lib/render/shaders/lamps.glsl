// The host's lights and shadows.

#ifdef HOST_SHADOWS
uniform sampler2DShadow host_shadow_map;

float past_host_shadow(mat4 to_map, vec3 position)
{
    vec4 place = to_map * vec4(position, 1);
    place.xyz /= place.w;
    bool is_in_map = place.w > 0.0 && place.xyz == clamp(place.xyz, 0.0, 1.0);
    return is_in_map ? textureLod(host_shadow_map, place.xyz, 0.0) : 1.0;
}
#endif

float sun_past_host(vec3 position)
{
#ifdef HOST_SHADOWS
    if (lights.sun_has_map != 0)
        return past_host_shadow(lights.sun_to_map, position);
#endif
    return 1.0;
}

// What a white surface sends back of all lamps. `through` is how much of the light on its back comes through,
// and `wrap` how much reaches it whichever way it faces. `open_side` is 0, or the normal of a wall that
// hides the lamps behind it.
vec3 lamplight(vec3 position, vec3 normal, vec3 through, float wrap, vec3 open_side)
{
    vec3 sum = vec3(0);
#ifdef LAMPS
    for (int i = 0; i < lights.count; i++) {
        vec4 place = lights.lamps[i].place;
        vec3 shining = lights.lamps[i].direction.xyz, to_lamp = -shining;
        float strength = 1.0;
        if (place.w > 0.0) {
            to_lamp = place.xyz - position;
            float squared = max(dot(to_lamp, to_lamp), 0.01), of_range = squared / (place.w * place.w);
            if (of_range >= 1.0)
                continue;
            to_lamp *= inversesqrt(squared);
            vec2 cone = lights.lamps[i].cone.xy;
            float fading = 1.0 - of_range * of_range;
            strength = fading * fading / squared * smoothstep(cone.x, cone.y, -dot(to_lamp, shining));
        }
#ifdef HOST_SHADOWS
        if (lights.lamps[i].colour.a > 0.5)
            strength *= past_host_shadow(lights.lamps[i].to_map, position + 0.03 * to_lamp);
#endif
        strength *= clamp(1.0 + 5.0 * dot(to_lamp, open_side), 0.0, 1.0);
        float facing = dot(normal, to_lamp);
        sum += lights.lamps[i].colour.rgb * strength *
               (wrap + (1.0 - wrap) * (max(facing, 0.0) + through * max(-facing, 0.0)));
    }
#endif
    return SUN_POWER * sum;
}
