"""MTU3D's spatial reasoning transformer, over object and frontier queries."""

from typing import NamedTuple

from scout.networks.portable.layers import BARRED, Layers, Values

_WIDTH, _HEADS, _DEPTH = 64, 4, 2
SHOWS, HOLDS = 0, 1  # its outputs: the goal is this object or shows from this frontier; or is in it


class Queries(NamedTuple):
    """Each starts (batch, queries)."""

    used: Values  # 0 for padding
    categories: Values  # an object's beliefs, or what a frontier would show
    cues: Values  # its kind, place and size, and how well it agrees with the goal
    pairs: Values  # (..., queries, cues): how it lies to each other query


def reasoner_logits(layers: Layers, queries: Queries, goal: Values) -> Values:
    """`goal` is (batch, 2, categories): what is sought, and its landmarks."""
    meanings = layers.weight("categories", goal.shape[-1], _WIDTH)
    features = queries.categories @ meanings + layers.linear("cues", queries.cues, _WIDTH)
    wish = layers.norm("goal", goal @ meanings + layers.weight("roles", 2, _WIDTH) / 4)
    x = features = layers.norm("queries", features)  # MTU3D eq. 5
    x = x + layers.perceptron("fit", x * wish[:, :1], _WIDTH, _WIDTH)
    padding = BARRED * (1 - queries.used[:, None, None])
    lies = layers.gelu(layers.linear("pairs", queries.pairs, 2 * _HEADS))

    def attended(name: str, x: Values, memory: Values, bias: Values) -> Values:
        x = layers.added(name, x, layers.attention(name, x, memory, bias, _HEADS))
        return x + layers.perceptron(f"{name}.feed", x, _WIDTH, _WIDTH)

    for layer in range(_DEPTH):
        spatial = 4 * layers.linear(f"{layer}.bias", lies, _HEADS).swapaxes(1, 3) + padding
        x = attended(f"{layer}.features", x, features, spatial)  # MTU3D eq. 6
        x = attended(f"{layer}.goal", x, wish, 0)  # MTU3D eq. 7
        x = attended(f"{layer}.spatial", x, x, spatial)  # MTU3D eq. 8
    return layers.linear("head", layers.norm("last", x), 2) - 2
