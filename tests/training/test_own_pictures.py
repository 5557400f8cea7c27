import json

import cv2
import numpy as np
import pytest
import torch
from pycocotools import mask as coco_mask

from scout.core.errors import InputError
from scout.runtime.weights import Weights
from scout.scene.pictures import Segmenter, read_picture
from scout.training.coco import read_coco
from scout.training.config import PerceptionConfig
from scout.training.perception import train_perception
from scout.training.pictures import collect_pictures
from scout.training.ranks import Ranks
from scout.training.views import stills
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator


def coco_file(folder, shapes, name="Rubber duck", size=(200, 300)):
    """One picture a shape."""
    document = {
        "images": [
            {"id": n, "file_name": f"{n}.png", "height": size[0], "width": size[1]}
            for n in range(len(shapes))
        ],
        "categories": [{"id": 1, "name": name}],
        "annotations": [
            {"image_id": n, "category_id": 1, "segmentation": it} for n, it in enumerate(shapes)
        ],
    }
    (folder / "coco.json").write_bytes(json.dumps(document).encode("utf-8-sig"))
    return folder / "coco.json"


def test_a_new_category_is_learned_and_the_map_is_left_alone(tmp_path):
    sim, rng, shapes = Simulator(), np.random.default_rng(0), []
    sim.reset(generate_task(0).scenario)
    for number, _ in enumerate(stills(sim, 10, rng)):
        rgb, corner = sim.frame.rgb[:200].copy(), rng.integers(20, 130, 2)
        outline = corner + np.array([[0, 20], [25, 0], [50, 20], [40, 50], [10, 50]])
        cv2.fillPoly(rgb, [outline], (250, 220, 20))
        cv2.circle(rgb, (corner + 24).tolist(), 6, (0, 0, 0), -1)
        cv2.imwrite(tmp_path / f"{number}.png", rgb[..., ::-1])
        shapes.append([outline.ravel().tolist()])
    shipped = Weights.load()
    collect_pictures(coco_file(tmp_path, shapes), tmp_path, shipped, tmp_path / "frames")
    shipped.save(tmp_path / "start")
    config = PerceptionConfig.named("finetune")
    quick = config.image.model_copy(update={"steps": 70, "batch": 3, "learning_rate": 0.02})
    paths = [tmp_path / "frames"], tmp_path / "progress", tmp_path / "tuned"
    ranks = Ranks(torch.device("cpu"))
    train_perception(config.model_copy(update={"image": quick}), *paths, ranks, tmp_path / "start")

    tuned, held_out = (
        Weights.load(tmp_path / "tuned"),
        read_coco(tmp_path / "coco.json", tmp_path)[9],
    )
    said = Segmenter(tuned).segment(read_picture(held_out.path))
    duck, truth = said == tuned.config.categories.index("Rubber duck"), held_out.mask(shapes[9])
    assert (duck & truth).sum() / (duck | truth).sum() > 0.6
    kept = [name for name in shipped.tensors if name.startswith(("map.", "image.backbone."))]
    assert all(np.array_equal(tuned.tensors[name], shipped.tensors[name]) for name in kept)


def test_polygons_and_both_kinds_of_runs_give_the_same_mask(tmp_path):
    square = np.zeros((4, 5), np.uint8)
    square[1:3, 1:3] = 1
    packed = coco_mask.encode(np.asfortranarray(square))["counts"].decode()
    shapes = [
        [[1, 1, 3, 1, 3, 3, 1, 3]],
        *({"size": [4, 5], "counts": it} for it in (packed, [5, 2, 2, 2, 9])),
    ]
    for picture in read_coco(coco_file(tmp_path, shapes, "coffee table", (4, 5)), tmp_path):
        ((name, shape),) = picture.shapes
        assert name == "CoffeeTable"
        assert np.array_equal(picture.mask(shape), square)


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ([], {}, "segmentation"),
        ([[1, 1, 3, 3]], {}, "three or more pairs"),
        ({"size": [200, 300], "counts": [5]}, {}, "don't add up"),
        ({"size": [20, 30], "counts": [600]}, {}, r"a mask is \(20, 30\)"),
        ([[1, 1, 3, 3, 1, 3]], {"size": (300, 200)}, r"its masks are for \(300, 200\)"),
        ([[1, 1, 3, 3, 1, 3]], {"name": "held"}, "reserved"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, shape, options, cause):
    cv2.imwrite(tmp_path / "0.png", np.zeros((200, 300), np.uint8))
    with pytest.raises(InputError, match=cause):
        collect_pictures(
            coco_file(tmp_path, [shape], **options), tmp_path, Weights.load(), tmp_path
        )
    assert not (tmp_path / "train").exists()
