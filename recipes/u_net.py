"""A small U-Net over time, for the networks that place events to the millisecond."""

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    """Two-dimensional, since those convolutions have the fast kernels."""
    padding = gap * (size - stride) // 2
    convolution = nn.Conv2d(
        inputs, outputs, (1, size), (1, stride), (0, padding), (1, gap), 1, False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """(clips, inputs, frames) -> (clips, outputs, frames). Each width has half the last's rate."""

    def __init__(
        self, inputs: int, widths: Sequence[int], gaps: Sequence[int], outputs: int, exit_size: int
    ) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.entry = _layer(inputs, widths[0], 5)
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, 4, 2), _layer(b, b)) for a, b in steps)
        self.context = nn.ModuleList(_layer(widths[-1], widths[-1], gap=gap) for gap in gaps)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(_layer(a, a) for a, _ in reversed(steps))
        self.exit = nn.Conv2d(widths[0], outputs, (1, exit_size), padding=(0, exit_size // 2))

    def forward(self, frames: Tensor) -> Tensor:
        hidden, skipped = self.entry(frames[:, :, None]), []
        for layer in self.down:
            skipped.append(hidden)
            hidden = layer(hidden)
        for layer in self.context:
            hidden = hidden + layer(hidden)
        for narrow, layer in zip(self.narrow, self.up, strict=True):
            coarse = functional.interpolate(narrow(hidden), scale_factor=(1.0, 2.0))
            hidden = layer(skipped.pop() + coarse)
        return self.exit(hidden)[:, :, 0]
