in vec3 ray;
out vec4 fragment;

const int CLOUD_SLICES = 14;

// How far into a cloud a place is, at a height of 0..1 in the layer. Clouds have flat bases and round tops. A
// ray is `rise` further on at the top; fine detail follows less of that, or the slices would step over it.
float cloud_at(vec2 base, vec2 rise, float height, float blur)
{
    vec2 place = base + 0.3 * rise * height;
    float heap = textureLod(noise, base + rise * height, max(blur, 1.5)).g;
    float billow = abs(2.0 * textureLod(noise, place * 5.3 + 0.04 * height, blur).r - 1.0);
    float wisp = textureLod(noise, place * 7.1 - 0.03 * height, blur + 0.5).g;
    float narrowing = 0.24 * (height - 0.15) * (height - 0.15);
    return heap + 0.04 * billow + 0.12 * (wisp - 0.6) - cloud_edge() - narrowing;
}

// Slices of a layer of cumulus on a shallow dome, from its base up.
vec3 with_clouds(vec3 sky, vec3 direction, float grain)
{
    if (direction.y <= 0.0 || frame.clouds == 0.0)
        return sky;
    vec2 reach = 0.085 * direction.xz / (direction.y + 0.13);
    vec2 base = reach + vec2(0.2 - frame.cloud_drift_m / CLOUD_PERIOD_M, 0.2), rise = 0.17 * reach;
    float blur = 2.0 * exp2(-9.0 * direction.y);
    float lining = pow(max(dot(direction, frame.sun_direction), 0.0), 10.0);
    vec3 shade = mix(frame.daylight * vec3(0.3, 0.37, 0.5), 0.6 * sky, 0.3);

    vec3 sum = vec3(0);
    float clear = 1.0;
    for (int i = 0; i < CLOUD_SLICES && clear > 0.02; i++) {
        float height = (float(i) + grain) / float(CLOUD_SLICES);
        float depth = cloud_at(base, rise, height, blur);
        if (depth <= 0.0)
            continue;
        vec3 to_sun = frame.sun_direction;
        float sunward = cloud_at(base + 0.007 * to_sun.xz, rise, height + 0.3 * to_sun.y, blur);
        float sun = exp2(-22.0 * max(sunward + 0.015, 0.0));
        float cover = (1.0 - exp2(-20.0 * depth)) * min(5.0 * height, 1.0);
        float lit = 0.06 + 0.3 * exp2(-14.0 * depth) + sun * (0.75 + 1.3 * height + 2.5 * lining);
        sum += clear * cover * (shade + frame.sun_light * lit);
        clear *= 1.0 - cover;
    }
    return mix(sky, sky * clear + sum, smoothstep(0.0, 0.16, direction.y));
}

void main()
{
    vec3 direction = normalize(ray);
    vec3 sky = sky_colour(vec3(direction.x, max(direction.y, 0.0), direction.z));
    float off_sun = distance(direction, frame.sun_direction);
    sky += frame.sun_light * (60.0 * exp(-150.0 * off_sun) + 1.4 * exp(-14.0 * off_sun));

    // Past the level's edge there is only depth of air.
    sky = mix(sky, frame.daylight * vec3(0.12, 0.22, 0.33), 1.0 - exp2(6.0 * min(direction.y, 0.0)));

    // A little grain hides the steps between slices, and those in so slow a gradient.
    float grain = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584))));
    fragment = on_screen(with_clouds(sky, direction, 0.3 + 0.4 * grain) * (1.0 + 0.012 * (grain - 0.5)));
}
