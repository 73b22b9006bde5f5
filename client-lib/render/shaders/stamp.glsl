// The built-in stamp: a soft ellipse, which parts the grass to both sides and combs it along the way.

Press press(Stamp stamp, vec2 place)
{
    vec2 from = stamp.to_ellipse * (stamp.from - place), to = stamp.to_ellipse * (stamp.to - place);
    float along = share_nearest(from, to);
    vec2 outward = place - mix(stamp.from, stamp.to, along);
    vec2 way = stamp.to - stamp.from;
    vec2 direction = normalize(outward + 1e-5) + 1.4 * way / max(length(way), 1e-3);
    return Press(1.0 - smoothstep(0.45, 1.0, length(mix(from, to, along))), direction);
}
