// Stamps a texel, and works out how far it has recovered.
//
// Bend and flatten each have a clock that runs at their rate of recovery. A texel stores the time on that
// clock at which its value would have been 1, and the value is an exponential of how long ago that is.
// Nothing is multiplied down frame by frame, so neither the frame rate nor rounding can change a recovery.

flat in vec4 place;
flat in vec2 clocks, ticks; // a tick is how far a clock has run since the last update
flat in uvec4 reaching;

struct PackedStamp {
    vec4 sweep;      // from, to
    vec4 to_ellipse; // by columns
    vec4 amounts;    // bend, flatten; the capsule's radius, or 0; whether it was there in the last update too
    vec4 contact;    // half the bounds; from their centre to an end of the capsule's axis
};

layout(std140) uniform Stamps {
    float texel_m, threshold;
    PackedStamp stamps[SWARD_MOST_STOMP_SOURCES];
};

uniform sampler2D state;

layout(location = 0) out vec4 next_state; // the direction, and the two times
layout(location = 1) out vec4 map;        // see stomp_map.glsl

const float NEVER = -1e9;

float rate_factor(ivec2 texel)
{
    uint bits = uint(texel.x) * 0x9e3779b1u + uint(texel.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c9277b5u;
    return 0.5 + 0.45 * float((bits ^ bits >> 14) * 0xac564b05u >> 16) / 65535.0;
}

vec2 values_at(vec2 times, float factor)
{
    vec2 values = exp(max(factor * (times - clocks), -30.0));
    return min(values, 1.0) * step(threshold, values);
}

// The mean of a stamp over the texel.
Press covered(PackedStamp source, vec2 centre)
{
    Stamp stamp = Stamp(source.sweep.xy, source.sweep.zw, mat2(source.to_ellipse));
    Press sum = Press(0.0, vec2(0));

    // No stamp shader reaches past the square around the ellipse, so none shows the edges of tiles.
    vec2 from = stamp.to_ellipse * (stamp.from - centre), to = stamp.to_ellipse * (stamp.to - centre);
    vec2 nearest = abs(mix(from, to, share_nearest(from, to)));
    if (max(nearest.x, nearest.y) > 1.0)
        return sum;
    for (int i = 0; i < 4; i++) {
        Press part = press(stamp, centre + texel_m * (0.5 * vec2(i & 1, i >> 1) - 0.25));
        sum.amount += 0.25 * clamp(part.amount, 0.0, 1.0);
        sum.direction += part.direction * (part.amount + 1e-3);
    }
    return sum;
}

// From the nearest point of a capsule's axis, seen from above.
vec2 off_axis(PackedStamp source, vec2 point)
{
    vec2 from = source.sweep.zw - source.contact.zw - point, to = source.sweep.zw + source.contact.zw - point;
    return -mix(from, to, share_nearest(from, to));
}

// How far a tip must be, along the texel's direction, to be past a capsule. It counts from CLEARANCE_BEHIND_M
// behind the root, so that blades which lean in from outside are held back too.
float clearance_m(PackedStamp source, vec2 centre, vec2 direction)
{
    float radius_m = source.amounts.z, gone_m = 0.0;
    for (int i = 0; i < 3; i++) {
        vec2 off = off_axis(source, centre + direction * gone_m);
        float ahead = dot(off, direction), room = radius_m * radius_m - dot(off, off);
        if (room <= 0.0 && i > 0)
            break;
        if (room <= 0.0 && (ahead < 0.0 || ahead * ahead + room < 0.0))
            return 0.0;
        gone_m += sqrt(ahead * ahead + room) - ahead;
    }
    return gone_m + CLEARANCE_BEHIND_M;
}

void main()
{
    ivec2 texel = ivec2(place.xy) + ivec2(gl_FragCoord.xy) % STOMP_TILE_SIDE;
    vec2 centre = vec2(texel) * texel_m;
    float factor = rate_factor(texel);
    vec4 was = place.w > 0.5 ? vec4(0, 0, NEVER, NEVER) : texelFetch(state, ivec2(gl_FragCoord.xy), 0);
    vec2 direction = values_at(was.zw, factor) == vec2(0) ? vec2(0) : was.xy;
    vec2 times = was.zw;
    float clear_m = 0.0;

    for (int word = 0; word < 4; word++) {
        int index = 32 * word;
        for (uint bits = reaching[word]; bits != 0u; bits >>= 1, index++) {
            for (; (bits & 15u) == 0u; bits >>= 4)
                index += 4;
            if ((bits & 1u) == 0u)
                continue;
            PackedStamp source = stamps[index];
            bool is_under = all(lessThanEqual(abs(centre - source.sweep.zw), source.contact.xy));
            if (is_under && source.amounts.w > 0.5 && was.zw != vec2(NEVER)) {
                times = max(times, was.zw + ticks);
                direction = was.xy;
            }

            Press pressed = covered(source, centre);
            vec2 values = pressed.amount * source.amounts.xy;
            bvec2 counts = greaterThanEqual(values, vec2(threshold));
            times = max(times, mix(vec2(NEVER), clocks + log(max(values, threshold)) / factor, counts));

            vec2 off = off_axis(source, centre);
            bool clears = source.amounts.z > 0.0 && length(off) < source.amounts.z + CLEARANCE_BEHIND_M;
            if (direction == vec2(0) && (any(counts) || clears))
                direction = normalize((any(counts) ? pressed.direction : off) + vec2(1e-6, 0));
            if (clears)
                clear_m = max(clear_m, clearance_m(source, centre, direction));
        }
    }
    vec2 values = values_at(times, factor);
    float steps = min(ceil(20.0 * clear_m), 31.0);
    if (values == vec2(0) && steps == 0.0)
        direction = vec2(0);
    next_state = vec4(direction, mix(times, vec2(NEVER), equal(values, vec2(0))));
    map = vec4(direction, values.x + 2.0 * steps, values.y);
}
