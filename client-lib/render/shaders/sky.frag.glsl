in vec3 ray;
out vec4 fragment;

const int CLOUD_SLICES = 14;

// How far into a cloud a place is, at a height of 0..1 in the layer. Clouds have flat bases and round tops.
float cloud_at(vec2 place, float height, float blur)
{
    float heap = textureLod(noise, place, max(blur, 1.5)).g;
    float billow = abs(2.0 * textureLod(noise, place * 5.3 + 0.11 * height, blur).r - 1.0);
    float wisp = textureLod(noise, place * 7.1 - 0.07 * height, blur + 0.5).g;
    return heap + 0.05 * billow + 0.15 * (wisp - 0.6) - cloud_edge() - 0.24 * (height - 0.15) * (height - 0.15);
}

// Slices of a layer of cumulus on a shallow dome, from its base up.
vec3 with_clouds(vec3 sky, vec3 direction, float grain)
{
    if (direction.y <= 0.0 || frame.clouds == 0.0)
        return sky;
    vec2 reach = 0.085 * direction.xz / (direction.y + 0.13);
    vec2 start = vec2(0.2 - frame.cloud_drift_m / CLOUD_PERIOD_M, 0.2);
    float blur = 2.0 * exp2(-9.0 * direction.y);
    float lining = pow(max(dot(direction, frame.sun_direction), 0.0), 10.0);
    vec3 shade = mix(frame.daylight * vec3(0.3, 0.37, 0.5), 0.6 * sky, 0.3);

    vec3 sum = vec3(0);
    float clear = 1.0;
    for (int i = 0; i < CLOUD_SLICES && clear > 0.02; i++) {
        float height = (float(i) + grain) / float(CLOUD_SLICES);
        vec2 place = start + reach * (1.0 + 0.17 * height);
        float depth = cloud_at(place, height, blur);
        if (depth <= 0.0)
            continue;
        float sunward = cloud_at(place + 0.007 * frame.sun_direction.xz, height + 0.3 * frame.sun_direction.y, blur);
        float sun = exp2(-22.0 * max(sunward + 0.015, 0.0));
        float cover = (1.0 - exp2(-20.0 * depth)) * min(5.0 * height, 1.0);
        sum += clear * cover * (shade + frame.sun_light * (0.06 + 0.3 * exp2(-14.0 * depth) + sun * (0.75 + 1.3 * height + 2.5 * lining)));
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
    fragment = on_screen(with_clouds(sky, direction, 0.2 + 0.6 * grain) * (1.0 + 0.012 * (grain - 0.5)));
}
