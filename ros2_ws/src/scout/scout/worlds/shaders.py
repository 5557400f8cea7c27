"""GLSL for the built-in renderer: diffuse shading in gamma space, as AI2-THOR's."""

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

# ADD_LIGHTS expands to one call a light, because a software rasteriser runs loops slowly.
FRAGMENT = """
uniform sampler2D albedo;
uniform sampler2DShadow sun_depth;
uniform mat4 sun_from_world;
uniform vec3 ambient[3];
uniform vec4 lights[3 * LIGHTS];  // colour and shadow; position and 1 / range^2; axis and cone
uniform vec4 surface[2];  // colour and opacity; emission and metalness
uniform uint thing;
in vec3 place, facing;
in vec2 texel;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 truth;

vec3 n;
float shade;

vec3 directional(int i) {
    return lights[i].rgb * (max(-dot(n, lights[i + 2].xyz), 0.0) * (1.0 - lights[i].a * shade));
}

vec3 point(int i) {
    vec3 ray = lights[i + 1].xyz - place;
    float squared = dot(ray, ray), reach = squared * lights[i + 1].w;
    float fade = clamp((1.0 - reach) * 2.78, 0.0, 1.0) / (1.0 + 25.0 * reach);
    return lights[i].rgb * (max(dot(n, ray), 0.0) * inversesqrt(squared) * fade);
}

vec3 spot(int i) {
    float along = dot(normalize(place - lights[i + 1].xyz), lights[i + 2].xyz);
    float rim = lights[i + 2].w;
    return point(i) * clamp(4.0 * (along - rim) / (1.0 - rim), 0.0, 1.0);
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
    shade = 1.0 - texture(sun_depth, (sun_from_world * vec4(place + 0.03 * n, 1.0)).xyz * 0.5 + 0.5);
    vec3 direct = vec3(0.0) ADD_LIGHTS;
    vec3 diffuse = mix(ambient[1], n.z > 0.0 ? ambient[0] : ambient[2], abs(n.z));
    float metal = surface[1].a;
    vec3 sheen = mix(vec3(0.22), paint.rgb, metal) * (0.35 + 0.45 * diffuse + 0.2 * direct);
    color = vec4(0.78 * (1.0 - metal) * paint.rgb * (diffuse + direct) + sheen + surface[1].rgb, paint.a);
    truth = uvec2(thing, uint(1000.0 / gl_FragCoord.w));
}
"""
