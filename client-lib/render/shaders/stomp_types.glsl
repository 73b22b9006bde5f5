// What a stamp shader is given, and gives. Places are X and Z, in metres from a terrain's origin.

precision highp float;
precision highp int;
precision highp sampler2D;

struct Stamp {
    vec2 from, to;   // the ends of the sweep; the same if there is none
    mat2 to_ellipse; // takes an offset from the centre to where the ellipse is the unit circle
};

struct Press {
    float amount;   // 0..1
    vec2 direction; // of any length but 0
};

// How far along a line its nearest point to the origin is, 0..1.
float share_nearest(vec2 from, vec2 to)
{
    vec2 way = to - from;
    return clamp(-dot(from, way) / max(dot(way, way), 1e-12), 0.0, 1.0);
}
