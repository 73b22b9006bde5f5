// The shape of a plant, for every form and every pass.
//
// Its spine is a quadratic Bezier curve from the root. Lean and wind turn the tip about the root, never
// stretching it, and the whole curve stays over the plane of the ground. Each vertex hangs from the spine.

layout(location = 0) in vec3 blade_root;
layout(location = 1) in vec2 blade_size;    // height, width
layout(location = 2) in vec4 blade_pose;    // facing, lean direction, lean, tint
layout(location = 3) in vec4 blade_vectors; // growth axis, ground normal
layout(location = 4) in vec4 vertex_place;  // offset, along
layout(location = 5) in vec4 vertex_normal; // normal, bloom
layout(location = 6) in vec2 vertex_uv;

uniform float run_length;

struct Deformed {
    vec3 position, normal;
    vec3 ground_normal;
    float gust;
    float lot; // 0..1, the plant's own
};

vec3 unfolded(vec2 bytes)
{
    vec2 folded = bytes / 127.0;
    float y = 1.0 - abs(folded.x) - abs(folded.y);
    folded -= sign(folded) * max(-y, 0.0);
    return normalize(vec3(folded.x, y, folded.y));
}

// A direction of the record, carried from straight up to the growth axis by the shortest turn.
vec3 around(vec3 axis, float steps)
{
    float angle = steps * (TURN / 256.0);
    vec3 level = vec3(cos(angle), 0, sin(angle));
    return level - (axis + vec3(0, 1, 0)) * (dot(level, axis) / max(1.0 + axis.y, 1e-4));
}

// How many times its own width a plant is drawn, to stand in for those that distance has thinned out.
float widening(float distance_m)
{
    float kept = pow(land.detail_distance_m / max(distance_m, 0.01), THINNING_POWER);
    float rank = (float(gl_InstanceID) + 0.5) / run_length;
    float presence = clamp((THINNING_BAND - rank / kept) / (THINNING_BAND - 1.0), 0.0, 1.0);
    return presence * clamp(2.0 / ((1.0 + THINNING_BAND) * kept), 1.0, MOST_WIDENING);
}

// Where the wind pushes a tip, in the plant's heights.
vec3 wind_push(Influences here, float gust, float lot)
{
    float sway = sin(frame.flutter_phase * floor(17.0 + 14.0 * lot) + 40.0 * lot);
    float flutter = sin(frame.flutter_phase * floor(53.0 - 16.0 * lot) + 90.0 * lot);
    vec2 along = here.wind_direction, across = vec2(-along.y, along.x);
    vec2 push = along * (0.3 + 2.6 * gust + (0.2 + 0.3 * gust) * sway) +
                across * (0.08 + 0.25 * gust) * flutter;
    return vec3(push.x, 0, push.y) * (land.wind_strength * here.wind * (1.0 - plant.stiffness));
}

Deformed deformed(Influences here)
{
    Deformed result;
    vec3 root = blade_root + land.offset;
    vec3 axis = unfolded(blade_vectors.xy);
    vec3 ground = result.ground_normal = unfolded(blade_vectors.zw);
    result.lot = fract(dot(fract(blade_root.xz * 7.31), vec2(37.7, 61.3)));
    result.gust = gust_at(frame.eye.xz + root.xz);

    float lean = radians(blade_pose.z / float(SWARD_LEAN_STEPS_PER_DEGREE));
    vec3 push = wind_push(here, result.gust, result.lot);
    vec3 tip = normalize(axis * cos(lean) + around(axis, blade_pose.y) * sin(lean) + push);
    tip = normalize(tip + ground * max(0.25 * dot(axis, ground) - dot(tip, ground), 0.0));
    vec3 knee = mix(0.5 * tip, axis * (0.35 + 0.65 * max(dot(tip, axis), 0.0)), plant.curve);

    float t = vertex_place.w;
    vec3 spine = 2.0 * t * (1.0 - t) * knee + t * t * tip;
    vec3 tangent = normalize(mix(knee, tip - knee, min(t, 0.92)));

    // The wind turns a leaf's flat to itself, and each leaf twists a little on its way up.
    vec3 facing = around(axis, blade_pose.x + (1.0 - plant.is_own_mesh) * 50.0 * (result.lot - 0.5) * t);
    facing += 0.9 * push * inversesqrt(1.0 + dot(push, push));
    vec3 outward = normalize(cross(cross(facing, axis), tangent));
    mat3 to_world = mat3(cross(tangent, outward), tangent, outward);

    float distance_m = length(root);
    float standing = 1.0 - smoothstep(0.75 * land.draw_distance_m, land.draw_distance_m, distance_m);
    float height_m = standing * blade_size.x / float(SWARD_HEIGHT_STEPS_PER_M);
    float width_m = standing * blade_size.y / float(SWARD_WIDTH_STEPS_PER_M);

    // A leaf gains coverage by its width alone. A flower's head or a mesh gains it both ways.
    float wider = widening(distance_m);
    bool is_round = plant.is_own_mesh > 0.5 || (t == 1.0 && vertex_normal.w > 0.5);
    float unit_m = mix(width_m, height_m, plant.is_own_mesh) * (is_round ? sqrt(wider) : wider);

    result.position = root + spine * height_m + to_world * vertex_place.xyz * unit_m;
    result.normal = to_world * vertex_normal.xyz;
    return result;
}
