"""GLSL for the built-in renderer: diffuse light, highlights and reflections in gamma space."""

import math
from collections.abc import Sequence

from scout.worlds.room import Light

# Whatever can be worked out per vertex is: Mesa's software rasteriser reads uniforms slowly.
VERTEX = """
uniform mat4 clip_from_world, sun_from_world, world_from_part;
uniform vec3 eye, ambient[3];
uniform vec4 surface[3];  // colour and opacity; emission and metalness; roughness
in vec3 position, normal;
in vec2 uv;
out vec3 place, facing, gaze, from_sun;
out vec2 texel;
flat out vec4 pigment, glow;
flat out vec3 finish, above, around, below;

void main() {
    vec4 world = world_from_part * vec4(position, 1.0);
    place = world.xyz;
    facing = normalize(mat3(world_from_part) * normal);
    gaze = place - eye;
    from_sun = (sun_from_world * vec4(place + 0.03 * facing, 1.0)).xyz * 0.5 + 0.5;
    texel = uv;
    float width = surface[2].x * surface[2].x;
    pigment = surface[0], glow = surface[1];
    finish = vec3(1.0 / width + width, 1.0 / width - width, glow.a * (1.0 - width));
    above = ambient[0], around = ambient[1], below = ambient[2];
    gl_Position = clip_from_world * world;
}
"""

FRAGMENT = """
uniform sampler2D albedo;
uniform sampler2DShadow sun_depth;
uniform float gains[GAINS];  // the room's own lights, then each lamp's
uniform uint thing;
in vec3 place, facing, gaze, from_sun;
in vec2 texel;
flat in vec4 pigment, glow;
flat in vec3 finish;  // the highlight's a and b, and how well it mirrors
flat in vec3 above, around, below;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 truth;

vec3 n, mirrored;
float shade;

// The light that arrives, and a grey highlight. In gamma space a highlight is the root of GGX's,
// which is close to 1 / (a - b cos) of the angle between the light and the mirrored gaze.
vec4 lit(vec4 tint, float amount, float cosine) {
    return tint * vec4(vec3(amount), amount / (finish.x - finish.y * cosine));
}

vec4 directional(vec4 tint, vec3 axis, float shadow) {
    return lit(tint, max(-dot(n, axis), 0.0) * (1.0 - shadow * shade), -dot(mirrored, axis));
}

// `rim` is the cosine of a spot's half angle; below -1 for a light that shines every way.
vec4 local(vec4 tint, vec3 at, float falloff, vec3 axis, float rim) {
    vec3 ray = at - place;
    float squared = dot(ray, ray), reach = squared * falloff, inverse = inversesqrt(squared);
    float fade = clamp(2.78 - 2.78 * reach, 0.0, 1.0) / (1.0 + 25.0 * reach);
    float inside = (-dot(ray, axis) * inverse - rim) * (4.0 / (1.0 - rim));
    if (rim >= -1.0) fade *= clamp(inside, 0.0, 1.0);
    return lit(tint, max(dot(n, ray), 0.0) * inverse * fade, dot(mirrored, ray) * inverse);
}

// A made-up room for metals to mirror: a dark floor, a bright ceiling, and light and dark walls.
float surroundings(float polish) {
    float walls = mirrored.x * mirrored.y * (mirrored.x * mirrored.x - mirrored.y * mirrored.y);
    return 1.0 + polish * (clamp(2.0 * mirrored.z, -0.45, 0.3) + 1.6 * walls);
}

void main() {
    truth = uvec2(thing, uint(1000.0 / gl_FragCoord.w));
#if UNSEEN
    color = vec4(0.0);
#else
    vec4 paint = pigment;
#if TEXTURED
    paint *= texture(albedo, texel);
#endif
#if CUT_OUT
    if (paint.a < 0.5) discard;
#endif
    n = normalize(facing);
    mirrored = reflect(normalize(gaze), n);
    float metal = glow.a;
    shade = 1.0 - texture(sun_depth, from_sun);
    vec4 direct = vec4(0.0) ADD_LIGHTS;
    vec3 highlight = direct.rgb * (direct.a / (dot(direct.rgb, vec3(1.0 / 3.0)) + 1e-4));
    vec3 diffuse = mix(around, n.z > 0.0 ? above : below, abs(n.z));
    vec3 reflected = (0.33 + 0.45 * diffuse) * surroundings(finish.z);
    vec3 sheen = mix(vec3(0.22), paint.rgb, metal) * (reflected + highlight);
    vec3 matte = 0.78 * (1.0 - metal) * paint.rgb * (diffuse + direct.rgb);
    color = vec4(matte + sheen + glow.rgb, paint.a);
#endif
}
"""

# For surfaces that show in instance masks only.
UNSEEN_HEADER = "#version 330\n#define UNSEEN 1\n#define GAINS 1\n"


def switches(lights: Sequence[Light]) -> list[str]:
    """The order of the `gains` uniform. The empty name is for lights that are always on."""
    return sorted({"", *(light.switch for light in lights)})


def header(lights: Sequence[Light], sun: Light | None, textured: bool, cut_out: bool) -> str:
    """Spells the lights out as constants, which are cheaper than uniforms."""
    groups = [
        " + ".join(["vec4(0.0)", *(_term(it, it is sun) for it in lights if it.switch == switch)])
        for switch in switches(lights)
    ]
    defines = {
        "ADD_LIGHTS": "".join(f" + gains[{i}] * ({group})" for i, group in enumerate(groups)),
        "UNSEEN": 0,
        "GAINS": len(groups),
        "TEXTURED": int(textured),
        "CUT_OUT": int(cut_out),
    }
    return "#version 330\n" + "".join(f"#define {k} {value}\n" for k, value in defines.items())


def _term(light: Light, casts_shadow: bool) -> str:
    tint = "vec4({:f}, {:f}, {:f}, {:f})".format(*light.color, sum(light.color) / 3)
    at, axis = ("vec3({:f}, {:f}, {:f})".format(*it) for it in (light.position, light.direction))
    if light.kind == "directional":
        return f"directional({tint}, {axis}, {light.shadow_strength * casts_shadow:f})"
    rim = math.cos(light.cone_rad / 2) if light.kind == "spot" else -2.0
    return f"local({tint}, {at}, {light.range_m**-2:f}, {axis}, {rim:f})"
