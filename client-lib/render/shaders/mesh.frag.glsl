in vec3 position_at_centre;
centroid in vec3 position, normal;

// Both normals are of the side that is seen, since a mesh may be an open shell.
struct Side {
    vec3 face, normal;
    bool is_back;
};

// The winding on screen would depend on the host's state, and on whether the level is mirrored.
Side side_seen()
{
    vec3 face = cross(normalize(dFdx(position_at_centre)), normalize(dFdy(position_at_centre)));
    face = normalize(face + 1e-9);
    vec3 to_eye = to_clip[0].w == 0.0 && to_clip[1].w == 0.0 && to_clip[2].w == 0.0
                      ? -vec3(to_clip[0].z, to_clip[1].z, to_clip[2].z)
                      : -position;
    face = dot(face, to_eye) < 0.0 ? -face : face;
    vec3 n = normalize(normal + 1e-6 * face);
    bool is_back = dot(n, face) < 0.0;
    return Side(face, is_back ? -n : n, is_back);
}

#ifdef LIT
in vec3 local;
in vec2 uv;
centroid in vec4 uvs;
centroid in vec3 colour;

uniform sampler2D barren_image, enriched_image;

// Laid on along each of the world's axes, upright on walls, and blended by how squarely the surface faces each.
vec4 laid_on(sampler2D image, vec3 place, vec3 shares, float bias)
{
    return texture(image, vec2(place.z, -place.y), bias) * shares.x + texture(image, place.xz, bias) * shares.y +
           texture(image, vec2(place.x, -place.y), bias) * shares.z;
}

vec3 image_colour(sampler2D image, float per_m, vec3 world, vec3 shares)
{
    if (per_m > 0.0)
        return laid_on(image, world * per_m, shares, 0.0).rgb;
    return textureGrad(image, uvs.xy, dFdx(uv), dFdy(uv)).rgb;
}

// Moss at the edge of the mask, and turf within it. A look of the mesh's own takes the place of both.
vec3 enriched_colour(vec3 own, vec4 broad, vec4 fine, vec3 tint, float growth, float dryness)
{
    float cushions = max(0.8 + 2.2 * (fine.g - 0.5) + 1.3 * (fine.a - 0.5), 0.15);
    vec3 moss = land.living_colour * tint * mix(vec3(0.6, 0.74, 0.8), vec3(1.55, 1.35, 0.65), smoothstep(0.3, 0.7, broad.r));
    moss = mix(moss, 0.8 * land.dead_colour, dryness) * cushions;
    vec3 plain = mix(moss, turf_colour(broad, fine, fine.b, tint, dryness), 0.65 * smoothstep(0.5, 1.0, growth));
#ifndef ENRICHED_TEXTURE
    own *= 0.5 + 0.6 * cushions;
#endif
    vec3 withered = land.dead_colour * (0.35 + 1.5 * dot(own, vec3(0.3, 0.55, 0.15)));
    return mix(plain, mix(own, withered, dryness), mesh.has_own_enriched);
}

vec3 lit(Side side)
{
    vec3 n = side.normal, to_eye = normalize(-position);
    vec3 world = frame.eye + (local + land.offset), shares = n * n * n * n;
    shares *= shares;
    shares /= shares.x + shares.y + shares.z;
    vec4 broad = laid_on(noise, world / 7.3, shares, 0.0), fine = laid_on(noise, world / FINE_M, shares, -0.5);

    vec3 barren = colour, own = mesh.enriched_colour;
#ifdef TEXTURE
    barren *= image_colour(barren_image, mesh.images_per_m.x, world, shares);
    float relief = 1.0;
#else
    // Plain colour is weathered: stained, and pitted where it falls away from the sun.
    barren *= (0.6 + 0.8 * broad.g) * (0.55 + 0.9 * fine.g) * (1.25 - 0.5 * fine.a);
    vec4 sunward = laid_on(noise, (world + 0.014 * frame.sun_direction) / FINE_M, shares, -0.5);
    float relief = clamp(1.0 + 2.6 * (fine.g - sunward.g) - 1.1 * (fine.a - sunward.a), 0.3, 1.7);
#endif
#ifdef ENRICHED_TEXTURE
    own *= image_colour(enriched_image, mesh.images_per_m.y, world, shares);
#endif

    // Moss takes hold in patches, and leaves the stone damp around it. No mask and a full one are exact.
    float mask = textureLod(density_map, uvs.zw, 0.0).r * mesh.is_paintable;
    float patches = 1.3 * (broad.g - 0.5) + 1.5 * (fine.g - 0.5) + 0.5 * (fine.a - 0.5);
    float hold = mask + patches * min(5.0 * mask * (1.0 - mask), 1.0);
    float enriched = smoothstep(0.28, 0.46, hold);
    barren *= mix(vec3(1), vec3(0.56, 0.62, 0.44), smoothstep(0.0, 0.35, hold));

    vec4 preset = preset_at(uvs.zw, fine);
    float growth = side.is_back ? 0.0 : mask * preset.a * land.grows * within_limits(local, n);
    Influences here = influences_at(local, uvs.zw);
    vec3 tint = swathe_tint(field_place(world));
    float dryness = smoothstep(0.05, 0.9, here.dryness);
    vec3 albedo = mix(barren, enriched_colour(own, broad, fine, tint, growth, dryness), enriched);

    float sun = sun_past_hills(position, n) * sun_past_meshes(position, side.face);
    sun *= sun_past_host(position + 0.03 * side.face);
    float shelter = growth * (1.0 - 0.5 * here.dryness);
    float direct = max(dot(n, frame.sun_direction), 0.0) * sun * relief;
    direct *= sun_past_blades(position, 1.0 - 0.4 * shelter) * (1.0 - 0.3 * shelter * shelter);

    // Sunlit ground lights the walls and ceilings over it, which keeps their shade from looking flat.
    vec3 bounced = frame.sun_light * vec3(0.62, 0.56, 0.42) * max(frame.sun_direction.y, 0.0) *
                   (0.55 - 0.45 * n.y + 0.25 * dot(n.xz, frame.sun_direction.xz));
    vec3 lamps = lamplight(position, n, vec3(0), 0.0, vec3(0));
    vec3 around = (ambient_light(n) + bounced + lamps) * (1.0 - 0.25 * growth);
    vec3 near = albedo * (frame.sun_light * (SUN_POWER * direct) + around);
    vec3 far = field_from_afar(preset.rgb, here, field_place(world), tint, broad, n, to_eye, sun, lamps);

    vec4 haze = haze_before(position);
    float remote = remoteness(length(position));
    float field = enriched * smoothstep(0.2, 0.7, growth) * (1.0 - mesh.has_own_enriched);
    return mix(near, far, field * remote * sqrt(remote)) * haze.a + haze.rgb;
}
#endif

void main()
{
#if defined(LIT)
    fragment = on_screen(lit(side_seen()));
#elif defined(NORMALS)
    fragment = unlit(position, side_seen().normal);
#else
    fragment = unlit(position, normal);
#endif
}
