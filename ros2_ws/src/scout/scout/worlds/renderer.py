"""Draws RGB, instance ids and depth with moderngl on EGL: no display or GPU is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any

import cv2
import moderngl
import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.errors import InputError, SetupError
from scout.core.geometry import Camera, Viewpoint
from scout.worlds import shaders
from scout.worlds.room import Light, Material, Primitive, Room
from scout.worlds.thing import Thing

_NEAR_M, _FAR_M = 0.05, 30.0
_SKY = (0.74, 0.77, 0.85, 1.0)
_SHADOW_MAP_SIZE = 1024
_LONGEST_SIDE = 8192
_LEAST_ROUGHNESS = 0.15  # a sharper highlight is under a pixel wide, and flickers


@dataclass(frozen=True, eq=False)
class Frame:
    rgb: Bytes
    things: Array  # per pixel, an index into the things that were drawn, or -1
    depth_m: Array  # along the optical axis


class _Pass(IntEnum):
    OPAQUE = 0
    BLENDED = 1
    EFFECT = 2  # such as running water, which AI2-THOR leaves out of its masks and depth


@dataclass(frozen=True)
class _Call:
    """A primitive in one material, ready to draw."""

    vertices: moderngl.VertexArray
    surface: bytes
    texture: moderngl.Texture | None
    drawn_in: _Pass
    uniforms: tuple[Any, Any, Any]  # pose, surface, thing


@cache
def _context() -> moderngl.Context:
    """One a process, so that several renderers don't fight over the current context."""
    try:
        context = moderngl.create_context(standalone=True, backend="egl")
    except Exception as error:  # glcontext raises the bare base class
        hint = "install Mesa, such as Debian's libegl1, libgl1 and libgl1-mesa-dri"
        raise SetupError(f"no OpenGL through EGL ({error}): {hint}") from error
    context.gc_mode = "auto"
    return context


class Renderer:
    def __init__(self, camera: Camera) -> None:
        _check(camera)
        self.camera, self._gl = camera, _context()
        gl, size = self._gl, (camera.width, camera.height)
        layers = [gl.texture(size, 4), gl.texture(size, 2, dtype="u2")]
        depth = gl.depth_renderbuffer(size)
        self._target = gl.framebuffer(layers, depth)
        self._picture = gl.framebuffer(layers[:1], depth)
        self._sun_depth = gl.depth_texture((_SHADOW_MAP_SIZE, _SHADOW_MAP_SIZE))
        self._sun_target = gl.framebuffer(depth_attachment=self._sun_depth)
        self._unbound_depth = gl.depth_texture((1, 1))
        self._programs: dict[tuple[bool, bool] | None, moderngl.Program] = {}
        self._calls: dict[tuple[Primitive, Material], _Call] = {}
        self._textures: dict[int, moderngl.Texture] = {}

    def load(self, room: Room, fixtures: Sequence[Thing]) -> None:
        """Forgets the previous room, and casts this one's shadow from the sun."""
        self._room = room
        for loaded in (self._programs, self._calls, self._textures):
            loaded.clear()
        casters = [it for it in room.lights if it.kind == "directional" and it.shadow_strength]
        self._sun = casters[0] if casters else None
        self._sun_from_world = _sun_view(self._sun, room)
        self._sun_target.clear()
        if self._sun:
            self._unbound_depth.use(1)
            self._draw([self._sun_target], fixtures, self._sun_from_world, np.zeros(3))

    def render(self, things: Sequence[Thing], viewpoint: Viewpoint) -> Frame:
        world_from_optical = viewpoint.world_from_optical()
        clip = _projection(self.camera) @ np.linalg.inv(world_from_optical)
        self._target.clear()
        self._picture.clear(*_SKY)
        self._sun_depth.use(1)
        self._draw(
            [self._target, self._target, self._picture], things, clip, world_from_optical[:3, 3]
        )
        shape = (self.camera.height, self.camera.width, -1)
        rgba = np.frombuffer(self._target.read(components=4), np.uint8).reshape(shape)
        raw = self._target.read(components=2, attachment=1, dtype="u2")
        numbers, depth_mm = cv2.split(cv2.flip(np.frombuffer(raw, np.uint16).reshape(shape), 0))
        rgb = np.asarray(cv2.cvtColor(cv2.flip(rgba, 0), cv2.COLOR_RGBA2RGB), np.uint8)
        return Frame(rgb, numbers.view(np.int16) - 1, depth_mm * np.float32(1e-3))

    def _draw(
        self, targets: list[moderngl.Framebuffer], things: Sequence[Thing], clip: Array, eye: Array
    ) -> None:
        """Draws as many of the passes as there are targets."""
        queues: list[list[tuple[_Call, bytes, int]]] = [[] for _ in _Pass]
        for index in _near_to_far(things, clip):
            thing = things[index]
            for part, pose in reversed(thing.shape.parts):  # doors before what they hide
                packed = _packed(pose.T)
                for primitive in part.primitives:
                    if call := self._call(primitive, thing.is_on):
                        queues[call.drawn_in].append((call, packed, index + 1))
        self._set_frame_uniforms(clip, eye, {thing.id for thing in things if thing.is_on})
        flags = moderngl.DEPTH_TEST | moderngl.CULL_FACE
        for drawn_in, target, queue in zip(_Pass, targets, queues, strict=False):
            if not queue:
                continue
            target.use()
            blended = drawn_in is not _Pass.OPAQUE
            self._gl.enable_only(flags | moderngl.BLEND if blended else flags)
            for call, packed, number in queue[::-1] if blended else queue:
                pose_uniform, surface_uniform, thing_uniform = call.uniforms
                pose_uniform.write(packed)
                if surface_uniform:
                    surface_uniform.write(call.surface)
                thing_uniform.value = number
                if call.texture:
                    call.texture.use(0)
                call.vertices.render()

    def _set_frame_uniforms(self, clip: Array, eye: Array, switched_on: set[str]) -> None:
        switches = shaders.switches(self._room.lights)
        gains = [it in switched_on if it else self._room.light_gain for it in switches]
        values = {
            "clip_from_world": _packed(clip.T),
            "sun_from_world": _packed(self._sun_from_world.T),
            "eye": _packed(eye),
            "ambient": _packed(self._room.ambient),
            "gains": _packed(gains),
        }
        for program in self._programs.values():
            for name, packed in values.items():
                # The compiler drops uniforms, and the tails of arrays, that this room doesn't use.
                if isinstance(uniform := program.get(name, None), moderngl.Uniform):
                    uniform.write(packed[: uniform.array_length * uniform.element_size])

    def _call(self, primitive: Primitive, is_on: bool) -> _Call | None:
        material = primitive.material
        if primitive.material_on and is_on:
            material = primitive.material_on
        elif _is_effect(primitive):
            return None
        if (primitive, material) not in self._calls:
            self._calls[primitive, material] = self._upload(primitive, material)
        return self._calls[primitive, material]

    def _upload(self, primitive: Primitive, material: Material) -> _Call:
        gl = self._gl
        program = self._program(material)
        table = gl.buffer(
            _packed(np.hstack([primitive.positions, primitive.normals, primitive.uvs]))
        )
        vertices = gl.vertex_array(
            program,
            [(table, "3f 3f 2f", "position", "normal", "uv")],
            gl.buffer(primitive.triangles.astype(np.uint32).tobytes()),
            skip_errors=True,  # untextured programs have no `uv`
        )
        finish = (material.metallic, max(material.roughness, _LEAST_ROUGHNESS), 0, 0, 0)
        blended = _Pass.BLENDED if material.alpha_mode == "BLEND" else _Pass.OPAQUE
        return _Call(
            vertices,
            _packed((*material.color, material.opacity, *material.emission, *finish)),
            None if material.texture is None else self._texture(material.texture),
            _Pass.EFFECT if _is_effect(primitive) else blended,
            (program["world_from_part"], program.get("surface", None), program["thing"]),
        )

    def _texture(self, image: Bytes) -> moderngl.Texture:
        # The id is safe as a key: `_calls` keeps the image's material alive.
        if id(image) not in self._textures:
            texture = self._gl.texture((image.shape[1], image.shape[0]), 4, image.tobytes())
            texture.build_mipmaps()
            texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
            self._textures[id(image)] = texture
        return self._textures[id(image)]

    def _program(self, material: Material) -> moderngl.Program:
        unseen = material.alpha_mode == "BLEND" and not material.opacity
        key = None if unseen else (material.texture is not None, material.alpha_mode == "MASK")
        if key not in self._programs:
            header = (
                shaders.header(self._room.lights, self._sun, *key) if key else shaders.UNSEEN_HEADER
            )
            self._programs[key] = _compiled(header)
        return self._programs[key]


def _check(camera: Camera) -> None:
    if not all(1 <= side <= _LONGEST_SIDE for side in (camera.width, camera.height)):
        size = f"{camera.width} x {camera.height}"
        raise InputError(f"can't draw {size} pixels: each side must be from 1 to {_LONGEST_SIDE}")
    focal_lengths, centre = (camera.fx, camera.fy), (camera.cx, camera.cy)
    if not (all(map(math.isfinite, focal_lengths + centre)) and min(focal_lengths) > 0):
        raise InputError(f"{camera}: needs positive, finite focal lengths and a finite centre")


def _is_effect(primitive: Primitive) -> bool:
    """Whether it isn't there at all until its thing is switched on."""
    return primitive.material_on is not None and not primitive.material.opacity


@lru_cache(maxsize=10)
def _compiled(header: str) -> moderngl.Program:
    program = _context().program(header + shaders.VERTEX, header + shaders.FRAGMENT)
    if "sun_depth" in program:
        program["sun_depth"] = 1
    return program


def _packed(values: object) -> bytes:
    return np.asarray(values, np.float32).tobytes()


def _near_to_far(things: Sequence[Thing], clip: Array) -> list[int]:
    """The things in the view volume, ordered so that hidden pixels are seldom shaded."""
    corners = np.array([thing.shape.corners for thing in things])
    centres, halves = corners.mean(1), (corners[:, 1] - corners[:, 0]) / 2
    planes = np.concatenate([clip[3] + clip[:3], clip[3] - clip[:3]])
    margins = centres @ planes[:, :3].T + planes[:, 3] + halves @ np.abs(planes[:, :3]).T
    inside = np.flatnonzero((margins > 0).all(1))
    far_side = centres @ clip[2, :3] + halves @ np.abs(clip[2, :3])
    order: list[int] = inside[np.argsort(far_side[inside], kind="stable")].tolist()
    return order


def _projection(camera: Camera) -> Array:
    width, height, span = camera.width, camera.height, _FAR_M - _NEAR_M
    return np.array(
        [
            [2 * camera.fx / width, 0, 2 * camera.cx / width - 1, 0],
            [0, -2 * camera.fy / height, 1 - 2 * camera.cy / height, 0],
            [0, 0, (_FAR_M + _NEAR_M) / span, -2 * _FAR_M * _NEAR_M / span],
            [0, 0, 1, 0],
        ]
    )


def _sun_view(sun: Light | None, room: Room) -> Array:
    """An orthographic view along the sunlight, 16 m wide, of the middle of the room."""
    forward = np.array(sun.direction if sun else (0.0, 0.0, -1.0))
    right = np.cross(forward, (0.01, 0.0, 1.0))
    right /= np.linalg.norm(right)
    middle = np.median([fixture.pose[:3, 3] for fixture in room.fixtures], axis=0)
    view = np.eye(4)
    view[:3, :3] = np.array([right / 8, np.cross(right, forward) / 8, forward / 20])
    view[:3, 3] = -view[:3, :3] @ middle
    return view
