// Gathers what acts on a plant, thins it by distance, and hands it to deform.glsl. Every pass comes this way.

layout(location = 0) in vec3 blade_root;
layout(location = 1) in vec2 blade_size;
layout(location = 2) in vec4 blade_pose;
layout(location = 3) in vec4 blade_vectors;
layout(location = 4) in vec4 vertex_place;  // offset, along
layout(location = 5) in vec4 vertex_normal; // normal, bloom
layout(location = 6) in vec2 vertex_uv;
layout(location = 7) in vec4 vertex_coarser;
#ifdef BATCH
layout(location = 8) in float blade_rank;
#endif
#if defined(SECTOR) && (defined(DRYNESS_MAP) || defined(WIND_MAP) || defined(BEAT))
#define ROOTS
layout(location = 9) in vec4 root_places; // its own, and its first anchor
layout(location = 10) in vec4 root_anchors;
layout(location = 11) in vec2 root_shares;
#endif

uniform uvec4 tier_ends;
uniform float coarsening;
#ifdef STOMPS
uniform usampler2D stomp_pages;
uniform sampler2D stomp_tiles, stomp_tiles_before;
#endif

struct Posed {
    vec3 position, normal;
    float along, gust, trodden;
};

vec2 root_uv()
{
#ifdef ROOTS
    return root_places.xy / (float(MAP_PLACE_STEPS) * land.map_span);
#else
    return blade_root.xz / land.map_span;
#endif
}

float rank()
{
#ifdef BATCH
    return blade_rank;
#else
    vec4 ends = vec4(tier_ends), firsts = vec4(0, ends.xyz);
    vec4 shares = clamp((float(gl_InstanceID) + 0.5 - firsts) / max(ends - firsts, 0.01), 0.0, 1.0);
    return dot(shares, vec4(1, 3, 12, 48) / 64.0);
#endif
}

// How many times its own width a plant is drawn, to stand in for those that distance has thinned out.
float widening(float distance_m)
{
    float kept = min(pow(frame.detail * land.detail_distance_m / max(distance_m, 0.01), THINNING_POWER), 1.0);
    float band = (THINNING_BAND - 1.0) * kept, in_band = min(band, 1.0 - kept);
    float drawn = kept + in_band * (1.0 - 0.5 * in_band / band);
    return clamp(1.0 - (rank() - kept) / band, 0.0, 1.0) * min(1.0 / drawn, MOST_WIDENING);
}

// Where the wind pushes a tip, in the plant's heights. A ripple runs up each leaf.
vec3 wind_push(Influences here, float gust, float lot, float phase, float along)
{
    float sway = sin(phase * floor(17.0 + 14.0 * lot) + 40.0 * lot - 1.2 * along);
    float flutter = sin(phase * floor(53.0 - 16.0 * lot) + 90.0 * lot - 2.5 * along);
    vec2 toward = here.wind_direction, across = vec2(-toward.y, toward.x);
    vec2 push = toward * (0.5 + 4.2 * gust + (0.25 + 0.5 * gust) * sway) +
                across * (0.1 + 0.4 * gust) * flutter;

    // A blade that already lies low catches less of it.
    push *= 0.6 + 0.5 * cos(radians(blade_pose.z));
    return vec3(push.x, 0, push.y) * (land.wind_strength * here.wind * (1.0 - plant.stiffness));
}

SwardBlade record()
{
    return SwardBlade(blade_root, blade_size, blade_pose, blade_vectors);
}

Posed posed(Influences here, float wider, int when)
{
    vec3 root = blade_root + land.offset;
    SwardBlade blade = record();
    blade.size *= 1.0 - smoothstep(0.75 * land.draw_distance_m, land.draw_distance_m, length(root));
    float lot = sward_lot(blade), gust = gust_at(field_place(frame.eye + root), land.gust_drifts_m[when]);

    // A leaf gains coverage by its width alone. A flower's head or a mesh gains it both ways.
    vec4 place = mix(vertex_place, vertex_coarser, coarsening);
    bool is_round = plant.is_own_mesh > 0.5 || (place.w == 1.0 && vertex_normal.w > 0.5);
    float unit_m = mix(sward_width_m(blade), sward_height_m(blade), plant.is_own_mesh);
    unit_m *= is_round ? sqrt(wider) : wider;
    SwardVertex vertex = SwardVertex(place.w, place.xyz * unit_m, vertex_normal.xyz);

    SwardForces forces = SwardForces(plant.curve, (1.0 - plant.is_own_mesh) * 1.3 * (lot - 0.5),
                                     wind_push(here, gust, lot, frame.flutter_phases[when], place.w),
                                     vec3(0), 0.0, 0.0, 0.0);
#ifdef STOMPS
    SwardStomp stomp;
    if (when == NOW)
        stomp = sward_stomp_at(stomp_pages, stomp_tiles, land.stomp_texel_m, blade_root.xz);
    else
        stomp = sward_stomp_at(stomp_pages, stomp_tiles_before, land.stomp_texel_m, blade_root.xz);
    forces.stomp_toward = stomp.toward;
    forces.bend = stomp.bend;
    forces.flatten = stomp.flatten;
    forces.clearance_m = stomp.clearance_m;
#endif
#ifdef BEAT
    vec2 shares = root_shares / 65535.0;
    vec3 masks = vec3(mask_at(root_places.zw), mask_at(root_anchors.xy), mask_at(root_anchors.zw));
    root += beat_shift(when) * dot(masks, vec3(1.0 - shares.x - shares.y, shares));
    forces.wind += beat_push(when, lot, place.w) * mask_at(root_places.xy) * (1.0 - 0.6 * plant.stiffness);
#endif
#ifdef SECTOR
    // Wind that blows straight at a wall does not press its grass into it.
    vec3 axis = sward_unfolded(blade.vectors.xy);
    forces.wind -= axis * dot(forces.wind, axis);
#endif
    SwardDeformed shape = sward_deformed(blade, vertex, forces);
#ifdef SECTOR
    shape.from_root = sward_kept_in_front(blade, shape.from_root);
#endif
    return Posed(root + shape.from_root, shape.normal, place.w, gust,
                 min(0.5 * forces.bend + forces.flatten, 1.0));
}
