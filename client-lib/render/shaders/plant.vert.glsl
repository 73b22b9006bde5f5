// Whatever changes little along a plant is worked out here, since plants cover each pixel many times.

centroid out vec3 position, normal;
#ifdef TEXTURE
out vec2 uv;
#endif
#ifdef MOTION
centroid out vec4 clip_now, clip_before;
#endif

// A host may lay depth down in one pass and test against it in another.
invariant gl_Position;

#ifdef LIT
centroid out vec4 colour;     // alpha is the dryness
centroid out vec4 leaf_place; // across, along, sun past the hills, remoteness
centroid out vec3 field;
centroid out vec4 haze;
#ifdef SECTOR
centroid out vec3 open_side;
#endif

// `distinct` is how much of its own colour, and its clump's, a plant keeps.
vec3 colour_of(float dryness, float lot, float along, vec3 swathe, float distinct)
{
    float bloom = vertex_normal.w;
    float tint = distinct * (blade_pose.w / 127.5 - 1.0), own = distinct * (2.0 * lot - 1.0);
    vec3 variety = swathe * (1.0 + vec3(0.55, 0.36, 0.15) * tint + 0.14 * own);
    vec3 straw = straw_colour(along, swathe) * (1.0 + vec3(0.1, 0.14, 0.3) * own * along + 0.3 * tint);
#ifdef TEXTURE
    vec3 living = mix(vec3(1), variety, 0.4);
#else
    // In any meadow, a few tips have begun to wither.
    vec3 living = mix(plant.root_colour, plant.tip_colour, along) * variety;
    living = mix(living, straw, 0.55 * distinct * smoothstep(0.86, 1.0, lot) * along * along);
    living = mix(living, plant.bloom_colour, min(bloom, 1.0));
    living = mix(living, vec3(0.8, 0.3, 0.01), max(bloom - 1.0, 0.0));
#endif
    return mix(living, straw, straw_share(dryness));
}
#endif

void main()
{
    vec3 root = blade_root + land.offset;
    float wider = widening(length(root));
    if (wider == 0.0 || length(root) >= land.draw_distance_m) {
        gl_Position = vec4(2, 2, 2, 1);
        return;
    }
    Influences here = influences_at(blade_root, root_uv());
    Posed shape = posed(here, wider, NOW);
    position = shape.position;
    normal = shape.normal;
    gl_Position = to_clip * vec4(position, 1);
#ifdef TEXTURE
    uv = vertex_uv;
#endif
#ifdef MOTION
    clip_now = gl_Position;
    clip_before = to_clip_before * vec4(posed(here, wider, BEFORE).position, 1);
#endif
#ifdef LIT
    float remote = remoteness(length(root)), lot = sward_lot(record());
    vec3 ground_normal = sward_unfolded(blade_vectors.zw);

    // From afar, a plant's neighbours hide its root. Trodden, it lies open to the light.
    float along = mix(shape.along, 0.8, max(remote * (1.1 - 0.4 * remote), 0.4 * shape.trodden));
    float dryness = here.dryness + 0.8 * (lot - 0.5) * here.dryness * (1.0 - here.dryness);

    // A far blade stands for many, whose differences would have averaged out.
    float distinct = 1.0 - 0.6 * remote * remote;
    colour = vec4(colour_of(dryness, lot, along, swathe_tint(field_place(frame.eye + root)), distinct), dryness);
    float response = here.wind * (1.0 - plant.stiffness) * (1.0 - 0.6 * dryness);
    float bent = max(bent_by(shape.gust, response), shape.trodden);
    colour.rgb = with_sheen(colour.rgb, bent * along) * tussock_at(field_place(frame.eye + root));

#ifdef SECTOR
    open_side = ground_normal;
#endif
    float sun = sun_past_hills(position, ground_normal) * sun_past_meshes(position, ground_normal);
    leaf_place = vec4(vertex_uv.x * (1.0 - plant.is_own_mesh), along, sun, remote);
    field = field_light(ground_normal, normalize(-root), sun, dryness);
    float standing_out = (0.6 + 0.9 * dryness) * (shape.along - 0.45) + (0.3 + 0.6 * dryness) * (lot - 0.5);
    field *= 1.15 + distinct * standing_out;
    haze = haze_before(root);
    vec3 shine = field_shine(ground_normal, normalize(-root), here.wind_direction, bent, sun);
    haze.rgb += haze.a * shine * sqrt(remote) * 1.4 * along * along;
#endif
}
