// The sway of enriched ground and its grass. supple.h tells how they keep together.

#ifdef BEAT
float mask_at(vec2 steps)
{
    return textureLod(density_map, steps / (float(MAP_PLACE_STEPS) * land.map_span), 0.0).r;
}

// Ground that is wholly enriched swings along the wind from one beat to the next, and rises in between. It is
// the same everywhere, so meshes that meet stay together.
vec3 beat_shift(int when)
{
    float swing = cos(frame.beat_phases[when]);
    vec2 level = normalize(land.wind_direction) * swing;
    return 0.8 * BEAT_REACH_M * frame.beat_strengths[when] * vec3(level.x, 0.6 - 0.6 * swing * swing, level.y);
}

// How far the beat pushes a tip, in the plant's heights. Tips trail the ground, and not all by as much.
vec3 beat_push(int when, float lot, float along)
{
    vec2 level = normalize(land.wind_direction) * cos(frame.beat_phases[when] - 0.5 * lot - 0.6 * along);
    return 1.3 * frame.beat_strengths[when] * vec3(level.x, 0, level.y);
}
#endif
