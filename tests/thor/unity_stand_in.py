"""Stands in for Unity's build: the real client starts it, and it speaks Unity's wire protocol.

The built-in simulator is behind it, and learns of the episode only what comes over the wire.
Like Unity it has one connection, and never reconnects. Its settings are in the environment:

SCOUT_ALFRED, SCOUT_ROOMS  the scenes, which in Unity are part of the build
STAND_IN_LOG               a file that gets the process id and each action, as JSON lines
STAND_IN_ROAMS             the body goes wherever it fits, not only on ALFRED's points
STAND_IN_FAULTS            one word for each launch: `none`, `exit@N` or `hang@N`, before post N
"""

import http.client
import json
import math
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from scout.alfred.conventions import FROM_UNITY, viewpoint_from_unity, viewpoint_to_unity
from scout.alfred.episodes import Episode
from scout.alfred.selection import INTERACTIVE
from scout.core.action import Action, Verb
from scout.core.categories import CATEGORIES, FIRST_OBJECT
from scout.core.grid import LOOK_RAD
from scout.worlds import rules
from scout.worlds.ithor import episode_scenario
from scout.worlds.simulator import Simulator

BOUNDARY = b"stand-in-boundary"
SIZE = int(sys.argv[sys.argv.index("-screen-width") + 1])
OBJECT_TYPES = frozenset(CATEGORIES[FIRST_OBJECT:])
WALKS = ("MoveAhead", "RotateLeft", "RotateRight")


class Unity:
    def __init__(self):
        self.sim, self.ready, self.scene, self.segments = Simulator(), False, {}, False

    def do(self, call):
        """Returns the error's code and message, which are empty if it worked."""
        name = call["action"]
        try:
            if name in WALKS:
                rules.perform(self.sim, Action(Verb(name)))
            elif name in list(Verb) and "objectId" in call:
                self.interact(Verb(name), call)
            elif hasattr(self, f"on_{name}"):
                getattr(self, f"on_{name}")(call)
            else:
                return "InvalidAction", f"invalid action: {name}"
        except rules.RefusalError as refusal:
            return "", str(refusal)
        return "", ""

    def on_Reset(self, call):
        number = int(call["sceneName"].removeprefix("FloorPlan").removesuffix("_physics"))
        self.scene = {"scene_num": number, "dirty_and_empty": False, "object_toggles": []}
        self.ready, self.segments, self.washed = False, False, set()

    def on_Initialize(self, call):
        self.segments = call["renderObjectImage"] and call["renderDepthImage"]

    def on_SetObjectToggles(self, call):
        self.scene["object_toggles"] = call["objectToggles"]

    def on_SetStateOfAllObjects(self, call):
        if call["StateChange"] == "CanBeDirty":
            self.scene["dirty_and_empty"] = call["forceAction"]

    def on_SetObjectPoses(self, call):
        self.scene["object_poses"] = call["objectPoses"]

    def on_Pass(self, call):
        pass

    def on_CleanObject(self, call):
        self.washed.add(call["objectId"])

    def on_TeleportFull(self, call):
        call = call | {"rotation": call["rotation"]["y"]}
        if not self.ready:
            self.build(call)
            return
        here = self.sim.viewpoint
        there = viewpoint_from_unity(
            call["x"], call["z"], call["rotation"], call["horizon"], here.height_m
        )
        if call.get("forceAction"):
            self.sim.teleport(there)
            return
        looks = (there.tilt_rad - here.tilt_rad) / LOOK_RAD
        assert np.allclose(there.pose.matrix(), here.pose.matrix(), atol=1e-4)
        verb = {1: Verb.LOOK_DOWN, -1: Verb.LOOK_UP}[round(math.remainder(looks, 24), 3)]
        rules.perform(self.sim, Action(verb))

    def build(self, start):
        with TemporaryDirectory() as folder:
            path = Path(folder) / "traj_data.json"
            path.write_text(json.dumps({"scene": self.scene | {"init_action": start}}))
            data = (Path(os.environ[name]) for name in ("SCOUT_ALFRED", "SCOUT_ROOMS"))
            episode = Episode(path, 0)
            self.sim.reset(episode_scenario(episode, *data))
            self.floor_m = episode.setup().start.height_m - self.sim.viewpoint.height_m
        self.sim.keeps_to_list = not os.environ.get("STAND_IN_ROAMS")
        self.agent_y, self.contents, self.ready = start["y"], None, True

    def interact(self, verb, call):
        sim, self.contents = self.sim, None
        if verb is Verb.PUT:
            assert call["objectId"] == sim.carried[0].id
        id_ = call.get("receptacleObjectId", call["objectId"])
        target = next((it for it in sim.things if it.id == id_), None)
        if target is None:
            raise rules.RefusalError("no such object")
        if call.get("forceVisible"):
            self.force(verb, target)
            return
        was_on = target.is_on
        try:
            rules.interact(sim, verb, target)
        except rules.RefusalError:
            if target.is_on == was_on:  # water with no basin in view fails in ALFRED, not in Unity
                raise

    def force(self, verb, target):
        if verb in (Verb.OPEN, Verb.CLOSE):
            self.sim.set_open(target, verb is Verb.OPEN)
        elif verb is Verb.PICK_UP:
            self.sim.take(target)
        elif verb is Verb.SLICE:
            rules.slice_up(self.sim, target)
        else:
            target.switch(verb is Verb.TOGGLE_ON)
        self.sim.changed()

    def observe(self):
        """The agent's metadata, and the images with their top row first."""
        metadata = {"screenWidth": SIZE, "screenHeight": SIZE, "thirdPartyCameras": []}
        metadata |= {"objects": [], "inventoryObjects": [], "colors": [], "colorBounds": []}
        if not self.ready:
            return metadata, {"image": np.zeros((SIZE, SIZE, 3), np.uint8)}
        sim, at = self.sim, viewpoint_to_unity(self.sim.viewpoint)
        if self.contents is None:
            self.contents = sim.world_state().contents
        metadata["objects"] = [self.describe(it) for it in sim.things if is_object(it)]
        metadata["inventoryObjects"] = [
            {"objectId": it.id, "objectType": it.category} for it in sim.carried[:1]
        ]
        metadata["agent"] = {
            "position": {"x": at["x"], "y": self.agent_y, "z": at["z"]},
            "rotation": {"x": 0.0, "y": at["rotation"], "z": 0.0},
            "cameraHorizon": at["horizon"],
        }
        images = {"image": sim.frame.rgb}
        if self.segments:
            images |= {"image_ids": self.segmented(metadata), "image_depth": self.depth()}
        return metadata, images

    def describe(self, thing):
        position = FROM_UNITY.T @ (thing.pose[:3, 3] + (0, 0, self.floor_m))
        inside = self.contents.get(thing.id)
        dirtyable = thing.category in ("Bowl", "Cup", "Mug", "Pan", "Plate", "Pot", "Cloth")
        return {flag: flag in thing.properties for flag in INTERACTIVE} | {
            "objectId": thing.id,
            "objectType": thing.category,
            "position": dict(zip("xyz", position.tolist(), strict=True)),
            "visible": self.sim.sight.visible(thing),
            "receptacleObjectIds": None if inside is None else sorted(inside),
            "isOpen": thing.is_open,
            "isToggled": thing.is_on,
            "isSliced": False,
            "dirtyable": dirtyable,
            "isDirty": dirtyable and self.scene["dirty_and_empty"] and thing.id not in self.washed,
        }

    def segmented(self, metadata):
        """Colours are scattered, so that their order says nothing. The sky's is unlisted."""
        things, pixels = self.sim.things, self.sim.frame.things
        numbers = np.arange(1, len(things) + 2) * 7_368_787 % 2**24
        palette = (numbers[:, None] >> (16, 8, 0) & 255).astype(np.uint8)
        for thing, colour in zip(things, palette.tolist(), strict=False):
            name = thing.id if is_object(thing) else thing.category
            metadata["colors"].append({"color": colour, "name": name})
        for index in np.unique(pixels[pixels >= 0]):
            shown = pixels == index
            columns, rows = np.flatnonzero(shown.any(0)), np.flatnonzero(shown.any(1)[::-1])
            bounds = [int(it) for it in (columns[0], rows[0], columns[-1], rows[-1])]
            metadata["colorBounds"].append({"color": palette[index].tolist(), "bounds": bounds})
        return palette[pixels]

    def depth(self):
        steps = (np.clip(self.sim.frame.depth_m / 10, 0, 0.999) * 2**24).astype(np.int32)
        return (steps[..., None] >> (16, 8, 0) & 255).astype(np.uint8)


def is_object(thing):
    return thing.category != "Floor" and bool(thing.properties or thing.category in OBJECT_TYPES)


def form(texts, images):
    parts = [
        f'Content-Type: text/plain; charset="utf-8"\r\n'
        f'Content-disposition: form-data; name="{name}"\r\n\r\n{text}'.encode()
        for name, text in texts.items()
    ] + [
        f"Content-Type: application/octet-stream\r\n"
        f'Content-disposition: form-data; name="{name}"; filename="{name}.dat"\r\n\r\n'.encode()
        + image[::-1].tobytes()
        for name, image in images.items()
    ]
    line = b"\r\n--" + BOUNDARY
    return b"".join(line + b"\r\n" + part for part in parts) + line + b"--\r\n"


def main():
    log = Path(os.environ["STAND_IN_LOG"])
    launches = log.read_text().count('"launch"')
    fault = [*os.environ.get("STAND_IN_FAULTS", "").split()[launches:], "none"][0]

    def note(call):
        with log.open("a") as file:
            print(json.dumps(call | {"pid": os.getpid()}), file=file)

    note({"action": "launch"})
    print("Unity chatters on standard output", flush=True)
    unity, call, (code, message) = Unity(), {"sequenceId": 0}, ("", "")
    connection = http.client.HTTPConnection(
        os.environ["AI2THOR_HOST"], int(os.environ["AI2THOR_PORT"])
    )
    connection.connect()
    connection.auto_open = False
    headers = {"Content-Type": f'multipart/form-data; boundary="{BOUNDARY.decode()}"'}
    for post in range(sys.maxsize):
        if fault == f"exit@{post}":
            os._exit(3)
        if fault == f"hang@{post}":
            time.sleep(3600)
        agent, images = unity.observe()
        agent |= {"lastActionSuccess": not message, "errorCode": code, "errorMessage": message}
        metadata = {"agents": [agent], "activeAgentId": 0, "sequenceId": call["sequenceId"]}
        texts = {"metadata": json.dumps(metadata), "token": os.environ["AI2THOR_CLIENT_TOKEN"]}
        connection.request("POST", "/train", form(texts, images), headers)
        call = json.loads(connection.getresponse().read())
        if "action" not in call:
            return
        note(call)
        code, message = unity.do(call)


if __name__ == "__main__":
    main()
