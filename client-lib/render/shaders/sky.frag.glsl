in vec3 ray;
out vec4 fragment;

float cloud_at(vec2 place)
{
    return 0.74 * texture(noise, place).g + 0.2 * texture(noise, place * 3.1 + 0.37).g +
           0.06 * texture(noise, place * 9.7).g;
}

// Fair-weather clouds on a shallow dome, lighter on the side toward the sun.
vec3 with_clouds(vec3 sky, vec3 direction)
{
    vec2 place = direction.xz / (max(direction.y, 0.0) + 0.22) * 0.12 + 0.2;
    place.x -= frame.cloud_drift_m / CLOUD_PERIOD_M;
    float thickness = cloud_at(place);
    float sunward = cloud_at(place + 0.008 * frame.sun_direction.xz);
    float lit_side = clamp(0.6 + 7.0 * (thickness - sunward), 0.0, 1.0);
    float core = smoothstep(0.02, 0.2, thickness - cloud_edge());
    vec3 cloud = frame.daylight * vec3(0.5, 0.58, 0.7) +
                 frame.sun_light * (0.15 + 1.6 * lit_side * lit_side) * (1.0 - 0.75 * core);
    return mix(sky, cloud, smoothstep(-0.04, 0.1, thickness - cloud_edge()) * smoothstep(0.0, 0.14, direction.y));
}

void main()
{
    vec3 direction = normalize(ray);
    vec3 sky = sky_colour(vec3(direction.x, max(direction.y, 0.0), direction.z));
    float off_sun = distance(direction, frame.sun_direction);
    sky += frame.sun_light * (40.0 * exp(-130.0 * off_sun) + vec3(1.3, 1.5, 1.3) * exp(-13.0 * off_sun));

    // Past the level's edge there is only depth of air.
    sky = mix(sky, frame.daylight * vec3(0.12, 0.24, 0.36), 1.0 - exp2(8.0 * min(direction.y, 0.0)));

    // A little grain hides the steps in so slow a gradient.
    float grain = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584)))) - 0.5;
    fragment = on_screen(with_clouds(sky, direction)) + vec4(vec3(grain / 255.0), 0);
}
