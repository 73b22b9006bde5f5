// The shape of a plant, for every form and every pass. This file needs nothing else, so that an engine can
// put it in a vertex shader of its own.
//
// A plant's spine is a quadratic Bezier curve from its root. Lean, wind and stomps turn the tip about the
// root, never stretching it, and the whole curve stays over the plane of the ground. Each vertex hangs from
// the spine.

// A sward_gpu_blade, with each integer converted to a float as it is.
struct SwardBlade {
    vec3 root;
    vec2 size;    // height, width
    vec4 pose;    // facing, lean direction, lean, tint
    vec4 vectors; // growth axis, ground normal
};

// The axes of `offset` and `normal` are across the leaf, along the spine, and out of the leaf's face.
struct SwardVertex {
    float along; // the spine, from 0 at the root to 1 at the tip
    vec3 offset; // from the spine, in metres
    vec3 normal;
};

// What acts on the whole plant. All zero leaves it as its record has it, and straight.
struct SwardForces {
    float curve;       // the species' setting
    float twist;       // radians from root to tip
    vec3 wind;         // how far it pushes the tip, in the plant's heights
    vec3 stomp_toward; // of length 1 wherever any of the next three is not 0
    float bend, flatten;
    float clearance_m; // where a capsule ends along stomp_toward, counted from 0.6 m behind the root
};

struct SwardDeformed {
    vec3 from_root, normal;
};

vec3 sward_unfolded(vec2 bytes)
{
    vec2 folded = bytes / 127.0;
    float y = 1.0 - abs(folded.x) - abs(folded.y);
    folded -= sign(folded) * max(-y, 0.0);
    return normalize(vec3(folded.x, y, folded.y));
}

// A direction, carried from around straight up to around the growth axis by the shortest turn. To
// straight down, that is half a turn about X.
vec3 sward_around(vec3 axis, float angle)
{
    vec3 level = vec3(cos(angle), 0, sin(angle));
    vec3 turned = level - (axis + vec3(0, 1, 0)) * (dot(level, axis) / max(1.0 + axis.y, 1e-5));
    return axis.y < -0.99999 ? level * vec3(1, 1, -1) : turned;
}

float sward_height_m(SwardBlade blade)
{
    return blade.size.x / 4096.0;
}

float sward_width_m(SwardBlade blade)
{
    return blade.size.y / 32768.0;
}

// 0..1, the plant's own.
float sward_lot(SwardBlade blade)
{
    return fract(dot(fract(blade.root.xz * 7.31 + blade.root.y * 3.17), vec2(37.7, 61.3)));
}

SwardDeformed sward_deformed(SwardBlade blade, SwardVertex vertex, SwardForces forces)
{
    const float STEP = 6.2831853 / 256.0;
    vec3 axis = sward_unfolded(blade.vectors.xy), ground = sward_unfolded(blade.vectors.zw);
    float height_m = sward_height_m(blade);

    // Grass that is held down no longer feels the wind.
    float held = min(1.5 * max(forces.bend, forces.flatten), 1.0);
    vec3 push = forces.wind * (1.0 - held) + forces.stomp_toward * (2.6 * forces.bend);
    float lean = radians(0.5 * blade.pose.z);
    vec3 tip = normalize(axis * cos(lean) + sward_around(axis, STEP * blade.pose.y) * sin(lean) + push);
    tip = normalize(tip + ground * max(0.22 * dot(axis, ground) - dot(tip, ground), 0.0));

    // The further a leaf is bent, the higher its back arches over the line to its tip.
    float upright = max(dot(tip, axis), 0.0);
    vec3 knee = mix(0.5 * tip, axis * (0.42 + 0.58 * upright), forces.curve);

    // Flattening lays the plant along the ground, at nearly its whole length.
    vec3 laid = tip + 0.8 * forces.stomp_toward;
    laid = 0.97 * normalize(laid - ground * dot(laid, ground) + 1e-6) + 0.07 * ground;
    float pressed = forces.flatten * (2.0 - forces.flatten);
    tip = mix(tip, laid, pressed);
    knee = mix(knee, 0.4 * laid + 0.12 * ground, pressed);

    float t = vertex.along;
    vec3 spine = 2.0 * t * (1.0 - t) * knee + t * t * tip;
    vec3 tangent = normalize(mix(knee, tip - knee, min(t, 0.92)));

    // Only what is still inside the capsule moves, and the lowest part of the plant not at all.
    if (forces.clearance_m > 0.0) {
        float past = min((forces.clearance_m - 0.6) / height_m, 0.97);
        float inside = max(past - dot(spine, forces.stomp_toward), 0.0);
        vec3 out_of_it = spine + forces.stomp_toward * (inside * smoothstep(0.15, 0.55, t));
        out_of_it += ground * max(dot(spine - out_of_it, ground), 0.0);
        spine = out_of_it * min(1.0, max(t, length(spine)) / max(length(out_of_it), 1e-6));
    }

    // Whatever pushes a leaf also turns its flat toward the push.
    push += forces.stomp_toward * forces.flatten;
    vec3 facing = sward_around(axis, STEP * blade.pose.x + forces.twist * t);
    facing += 0.9 * push * inversesqrt(1.0 + dot(push, push));
    vec3 outward = normalize(cross(cross(facing, axis), tangent) + 1e-7);
    mat3 to_world = mat3(cross(tangent, outward), tangent, outward);
    return SwardDeformed(spine * height_m + to_world * vertex.offset, to_world * vertex.normal);
}

// The spine stays over the ground, but a broad leaf's edge may not, and a mesh may be thinner than that goes
// in. This takes a vertex's `from_root` back to the side that the plant grows on.
vec3 sward_kept_in_front(SwardBlade blade, vec3 from_root)
{
    vec3 ground = sward_unfolded(blade.vectors.zw);
    return from_root + ground * max(0.03 * length(from_root) - dot(from_root, ground), 0.0);
}
