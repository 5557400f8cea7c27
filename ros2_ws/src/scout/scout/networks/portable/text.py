"""A BERT encoder, with one linear head on the mean of its tokens."""

from typing import NamedTuple

from scout.networks.portable.layers import BARRED, Layers, Values


class TextShape(NamedTuple):
    depth: int
    heads: int
    hidden: int
    outputs: int


def text_logits(layers: Layers, shape: TextShape, tokens: Values, used: Values) -> Values:
    """`tokens` is (batch, length), and `used` is 1.0 for each that isn't padding."""
    x = layers.weight("words")[tokens] + layers.weight("positions")[: tokens.shape[1]]
    x, padding = layers.norm("embedded", x), BARRED * (1 - used[:, None, None])
    for layer in range(shape.depth):
        attend, feed = f"{layer}.attention", f"{layer}.feed"
        x = layers.added(attend, x, layers.attention(attend, x, x, padding, shape.heads))
        x = layers.added(feed, x, layers.perceptron(feed, x, shape.hidden, x.shape[-1]))
    mean = (x * used[..., None]).sum(1) / used.sum(1)[:, None]
    return layers.linear("head", layers.dropout(mean), shape.outputs)
