// What varies across a field. Blades and the ground both use it, so that one melts into the other.

const vec3 STRAW_ROOT = vec3(0.44, 0.3, 0.1);
const vec3 STRAW_TIP = vec3(0.78, 0.63, 0.31);

// Where a place of the world looks these up. On a sector height counts too, or a wall would be streaked.
vec2 field_place(vec3 world)
{
#ifdef SECTOR
    return world.xz + world.y * vec2(0.86, 0.51);
#else
    return world.xz;
#endif
}

// 0 in a lull and 1 in a gust. Ragged fronts lie across the wind and travel with it.
float gust_at(vec2 world, float drift_m)
{
    vec2 toward = land.wind_direction;
    vec2 place = vec2(dot(world, toward) - drift_m, 0.42 * dot(world, vec2(-toward.y, toward.x)));
    vec2 swirl = textureLod(noise, place / GUST_PERIOD_M, 0.0).rg;
    return smoothstep(0.36, 0.7, 0.68 * swirl.r + 0.32 * swirl.g);
}

// Swathes that are lusher and bluer, or sunnier and yellower.
vec3 swathe_tint(vec2 world)
{
    // The country also shifts the swathes about, which hides that they repeat.
    vec2 country = textureLod(noise, world / 2900.0, 0.0).rg - 0.5;
    float swathe = textureLod(noise, mat2(0.8, 0.6, -0.6, 0.8) * world / 110.0 + 0.5 * country.r, 0.0).g;
    swathe = mix(0.5, swathe, 0.85) + 0.6 * country.g;
    return mix(vec3(0.62, 0.8, 0.95), vec3(1.28, 1.08, 0.95), smoothstep(0.2, 0.8, swathe));
}

// Dry grass is golden in some swathes and bleached in others.
vec3 straw_colour(float along, vec3 swathe)
{
    return mix(STRAW_ROOT, STRAW_TIP, along) * mix(vec3(1), vec3(swathe.gr, swathe.r * swathe.r), 0.28);
}

// Straw is so much lighter than green that an even mix would look all dry.
float straw_share(float dryness)
{
    return smoothstep(0.05, 1.0, dryness);
}

// Tussocks a few paces across are lusher, or thinner, than the field around them.
float tussock_at(vec2 world)
{
    vec2 lumps = textureLod(noise, mat2(0.6, 0.8, -0.8, 0.6) * world / 37.0, 0.0).rg;
    return 0.5 + 0.55 * lumps.r + 0.5 * lumps.g;
}

// How far the wind bends a field that answers it by `response`, 0..1.
float bent_by(float gust, float response)
{
    float push = land.wind_strength * response * (0.5 + 4.2 * gust);
    return push * push / (1.0 + push * push);
}

// Blades that are bent over show their paler backs, and hide the shade between them.
vec3 with_sheen(vec3 colour, float bent)
{
    return colour * (0.82 + 0.95 * bent) + vec3(0.07, 0.075, 0.055) * bent;
}

// Those backs also mirror the sun and the sky, which is what shows a gust from far away.
vec3 field_shine(vec3 ground_normal, vec3 to_eye, vec2 toward, float bent, float sun)
{
    vec3 backs = normalize(ground_normal - vec3(toward.x, 0, toward.y) * (0.7 - 0.7 * bent));
    vec3 halfway = normalize(to_eye + frame.sun_direction + 1e-4);
    float gloss = pow(max(dot(backs, halfway), 0.0), 5.0), grazing = 1.0 - abs(dot(ground_normal, to_eye));
    vec3 sky = frame.daylight * vec3(0.07, 0.095, 0.1) * grazing * grazing;
    return (frame.sun_light * (0.42 * gloss * sun) + sky) * (0.06 + bent);
}

// 0 where blades are seen one by one, and 1 where they are only a colour.
float remoteness(float distance_m)
{
    float far_m = min(5.0 * land.detail_distance_m, 0.6 * land.draw_distance_m);
    float share = clamp((distance_m - min(0.4 * land.detail_distance_m, 0.2 * far_m)) / far_m, 0.0, 1.0);
    return 1.0 - (1.0 - share) * (1.0 - share);
}
