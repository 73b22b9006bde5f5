// What varies across a field. Blades and the ground both use it, so that one melts into the other.

const vec3 STRAW_ROOT = vec3(0.40, 0.25, 0.07);
const vec3 STRAW_TIP = vec3(0.76, 0.58, 0.26);

// 0 in a lull and 1 in a gust. Ragged fronts lie across the wind and travel with it.
float gust_at(vec2 world, float drift_m)
{
    vec2 toward = land.wind_direction;
    vec2 place = vec2(dot(world, toward) - drift_m, 0.5 * dot(world, vec2(-toward.y, toward.x)));
    vec2 swirl = textureLod(noise, place / GUST_PERIOD_M, 0.0).rg;
    return smoothstep(0.32, 0.72, 0.62 * swirl.r + 0.38 * swirl.g);
}

// Swathes that are lusher and bluer, or sunnier and yellower.
vec3 swathe_tint(vec2 world)
{
    // The country also shifts the swathes about, which hides that they repeat.
    vec2 country = textureLod(noise, world / 2900.0, 0.0).rg - 0.5;
    float swathe = textureLod(noise, mat2(0.8, 0.6, -0.6, 0.8) * world / 110.0 + 0.5 * country.r, 0.0).g;
    swathe = mix(0.5, swathe, 0.85) + 0.6 * country.g;
    return mix(vec3(0.68, 0.84, 0.9), vec3(1.36, 1.14, 0.95), smoothstep(0.2, 0.8, swathe));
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

// Blades that a gust bends over show their paler backs.
vec3 with_sheen(vec3 colour, float gust, float response)
{
    float bent = min(land.wind_strength * response * 3.0, 1.0);
    return mix(colour, mix(0.8 * colour, 1.2 * colour + vec3(0.075, 0.08, 0.06), gust * gust), bent);
}

// 0 where blades are seen one by one, and 1 where they are only a colour.
float remoteness(float distance_m)
{
    float far_m = min(5.0 * land.detail_distance_m, 0.6 * land.draw_distance_m);
    return sqrt(smoothstep(0.0, far_m, distance_m - min(0.3 * land.detail_distance_m, 0.2 * far_m)));
}
