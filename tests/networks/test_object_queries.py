import torch
from torch import nn

from scout.networks.config import NetworkConfig
from scout.networks.object_step import merged
from scout.networks.objects import ObjectInputs, ObjectNetwork, ObjectOutputs, described


def outputs(masks, categories):
    count = len(masks)
    ones, vectors = torch.ones(1, count), torch.zeros(1, count, 3)
    masks, categories = 8 * torch.tensor([masks]) - 4.0, torch.tensor([categories])
    return ObjectOutputs(ones, vectors, vectors, categories, ones, masks, ones, vectors, vectors)


def test_two_queries_of_one_object_merge_and_both_vote():
    found = merged(outputs([[1, 1, 1, 0], [1, 1, 0, 0]], [[1.0, 0.0], [0.0, 5.0]]))
    assert found.numbers.tolist() == [[1, 1, 1, 0]]
    assert found.logits[0, 0].argmax() == 1


def test_a_small_object_keeps_its_pixels_from_the_table_under_it():
    found = merged(outputs([[1, 1, 1, 1, 1], [0, 0, 1, 0, 0]], [[1.0, 0.0], [0.0, 1.0]]))
    assert found.numbers.tolist() == [[1, 1, 2, 1, 1]]


def test_queries_with_no_patch_change_nothing():
    torch.manual_seed(0)
    config = NetworkConfig(object_queries=8, object_channels=16, pyramid_channels=(8, 8, 8, 8))
    network, static = ObjectNetwork(config), nn.Conv2d(8, len(config.categories), 1)
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.2)
    planes = torch.randn(1, 12, 12, 8), torch.randn(1, 6, 6, 16), torch.randint(3, (1, 12, 12))
    inputs = ObjectInputs(*planes, torch.rand(1, 12, 12, 3), torch.ones(1))
    few, many = (network(inputs, described(inputs, count), static) for count in (2, 8))
    assert all(torch.allclose(a, b[:, :2], atol=1e-4) for a, b in zip(few, many, strict=True))
    assert merged(many).numbers.max() <= 2
