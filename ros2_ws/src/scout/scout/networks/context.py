"""Residual blocks that widen what the pyramid's coarse levels see. Each starts as the identity."""

from torch import Tensor, nn
from torch.nn import functional

_HEADS = 4


def zeroed(layer: nn.Module) -> nn.Module:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


class ConvolutionBlock(nn.Module):
    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(channels, channels, 3, padding=dilation, dilation=dilation, bias=False),
            nn.BatchNorm2d(channels),
            nn.ReLU(inplace=True),
            zeroed(nn.Conv2d(channels, channels, 3, padding=1)),
        )

    def forward(self, plane: Tensor) -> Tensor:
        result: Tensor = plane + self.layers(plane)
        return result


class FeedForward(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(channels),
            nn.Linear(channels, 3 * channels),
            nn.ReLU(inplace=True),
            zeroed(nn.Linear(3 * channels, channels)),
        )

    def forward(self, tokens: Tensor) -> Tensor:
        result: Tensor = tokens + self.layers(tokens)
        return result


def split_heads(tokens: Tensor) -> Tensor:
    """(batch, n, channels) -> (batch, heads, n, channels of a head)"""
    return tokens.unflatten(-1, (_HEADS, -1)).transpose(1, 2)  # type: ignore[no-any-return,no-untyped-call]


def attended(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """Each is (batch, n, channels), and `bias` is (batch, heads or 1, queries, keys)."""
    queries, keys, values = map(split_heads, (queries, keys, values))
    logits = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    shares = functional.softmax(logits if bias is None else logits + bias, -1)
    return (shares @ values).transpose(1, 2).flatten(2)


class SelfAttention(nn.Module):
    HEADS = _HEADS

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.inputs = nn.Sequential(nn.LayerNorm(channels), nn.Linear(channels, 3 * channels))
        self.output = zeroed(nn.Linear(channels, channels))
        self.feed_forward = FeedForward(channels)

    def forward(self, tokens: Tensor, bias: Tensor | None = None) -> Tensor:
        queries, keys, values = self.inputs(tokens).chunk(3, -1)
        result: Tensor = self.feed_forward(
            tokens + self.output(attended(queries, keys, values, bias))
        )
        return result


class GlobalBlock(nn.Module):
    """Self-attention over a whole plane."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.attention = SelfAttention(channels)

    def forward(self, plane: Tensor) -> Tensor:
        tokens: Tensor = self.attention(plane.flatten(2).mT)
        return tokens.mT.reshape(plane.shape)
