"""GLSL for the built-in renderer: diffuse shading in gamma space, as AI2-THOR's."""

import math
from collections.abc import Sequence

from scout.worlds.room import Light

VERTEX = """
uniform mat4 clip_from_world, world_from_part;
in vec3 position, normal;
in vec2 uv;
out vec3 place, facing;
out vec2 texel;

void main() {
    vec4 world = world_from_part * vec4(position, 1.0);
    place = world.xyz;
    facing = mat3(world_from_part) * normal;
    texel = uv;
    gl_Position = clip_from_world * world;
}
"""

FRAGMENT = """
uniform sampler2D albedo;
uniform sampler2DShadow sun_depth;
uniform mat4 sun_from_world;
uniform vec3 ambient[3];
uniform float gains[GAINS];  // the room's own lights, then each lamp's
uniform vec4 surface[2];  // colour and opacity; emission and metalness
uniform uint thing;
in vec3 place, facing;
in vec2 texel;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 truth;

vec3 n;
float shade;

float directional(vec3 axis, float shadow) {
    return max(-dot(n, axis), 0.0) * (1.0 - shadow * shade);
}

// `rim` is the cosine of a spot's half angle; below -1 for a light that shines every way.
float local(vec3 at, float falloff, vec3 axis, float rim) {
    vec3 ray = at - place;
    float squared = dot(ray, ray), reach = squared * falloff, inverse = inversesqrt(squared);
    float fade = clamp(2.78 - 2.78 * reach, 0.0, 1.0) / (1.0 + 25.0 * reach);
    float inside = (-dot(ray, axis) * inverse - rim) * (4.0 / (1.0 - rim));
    if (rim >= -1.0) fade *= clamp(inside, 0.0, 1.0);
    return max(dot(n, ray), 0.0) * inverse * fade;
}

void main() {
    vec4 paint = surface[0];
#if TEXTURED
    paint *= texture(albedo, texel);
#endif
#if CUT_OUT
    if (paint.a < 0.5) discard;
#endif
    n = normalize(facing);
    vec4 from_sun = sun_from_world * vec4(place + 0.03 * n, 1.0);
    shade = 1.0 - texture(sun_depth, from_sun.xyz * 0.5 + 0.5);
    vec3 direct = vec3(0.0) ADD_LIGHTS;
    vec3 diffuse = mix(ambient[1], n.z > 0.0 ? ambient[0] : ambient[2], abs(n.z));
    float metal = surface[1].a;
    vec3 sheen = mix(vec3(0.22), paint.rgb, metal) * (0.35 + 0.45 * diffuse + 0.2 * direct);
    vec3 matte = 0.78 * (1.0 - metal) * paint.rgb * (diffuse + direct);
    color = vec4(matte + sheen + surface[1].rgb, paint.a);
    truth = uvec2(thing, uint(1000.0 / gl_FragCoord.w));
}
"""


def switches(lights: Sequence[Light]) -> list[str]:
    """The order of the `gains` uniform. The empty name is for lights that are always on."""
    return sorted({"", *(light.switch for light in lights)})


def header(lights: Sequence[Light], sun: Light | None, textured: bool, cut_out: bool) -> str:
    """Spells the lights out as constants: Mesa's software rasteriser reads uniforms slowly."""
    groups = [
        " + ".join(["vec3(0.0)", *(_term(it, it is sun) for it in lights if it.switch == switch)])
        for switch in switches(lights)
    ]
    defines = {
        "ADD_LIGHTS": "".join(f" + gains[{i}] * ({group})" for i, group in enumerate(groups)),
        "GAINS": len(groups),
        "TEXTURED": int(textured),
        "CUT_OUT": int(cut_out),
    }
    return "#version 330\n" + "".join(f"#define {k} {value}\n" for k, value in defines.items())


def _term(light: Light, casts_shadow: bool) -> str:
    color, at, axis = (
        "vec3({:f}, {:f}, {:f})".format(*it)
        for it in (light.color, light.position, light.direction)
    )
    if light.kind == "directional":
        return f"{color} * directional({axis}, {light.shadow_strength * casts_shadow:f})"
    rim = math.cos(light.cone_rad / 2) if light.kind == "spot" else -2.0
    return f"{color} * local({at}, {light.range_m**-2:f}, {axis}, {rim:f})"
