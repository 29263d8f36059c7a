"""Random vocal tracts, microphones, rooms and noise, applied on the training device."""

import torch
from torch import Tensor
from torch.nn import functional

from recipes.encoder.batches import Batch
from recipes.encoder.spectrum import (
    MEL_BANDS,
    RATE,
    LogMel,
    bin_frequencies,
    mel_filters,
)

_ROOM_SAMPLES = 10240


class Conditions:
    def __init__(self, noises: Tensor) -> None:
        self.noises = noises
        self.log_mel = LogMel().to(noises.device)
        self.hz = bin_frequencies().to(noises.device)

    def plain(self, batch: Batch) -> Tensor:
        return _stretched(self.log_mel(batch["samples"]), batch["source_rows"])

    def varied(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-mel input with another vocal tract, and the same in a poorer recording."""
        samples, rows = batch["samples"], batch["source_rows"]
        warp = 1 + self._uniform(samples, -0.1, 0.1) * self._uniform(samples, 0, 1)
        filters = mel_filters(self.hz * (warp + (1 - warp) * (self.hz / self.hz[-1]) ** 3))
        clean = _stretched(self.log_mel(samples, filters), rows)
        recorded = self.recorded(samples)
        mel = _stretched(self.log_mel(recorded, filters * self._microphones(samples)), rows)
        return clean, self._with_band_hidden(mel) + self._uniform(samples, -0.12, 0.08)[..., None]

    def recorded(self, samples: Tensor) -> Tensor:
        return self._clipped(self._with_noise(self._in_rooms(samples)))

    def through_microphones(self, samples: Tensor) -> Tensor:
        spectrum = torch.fft.rfft(samples)
        gains = self._microphones(samples).transpose(1, 2).sqrt()
        gains = functional.interpolate(gains, spectrum.shape[1], mode="linear", align_corners=True)
        return torch.fft.irfft(spectrum * gains[:, 0], samples.shape[1])

    def _uniform(self, like: Tensor, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(len(like), 1, device=like.device)

    def _chance(self, like: Tensor, probability: float) -> Tensor:
        return self._uniform(like, 0, 1) < probability

    def _in_rooms(self, samples: Tensor) -> Tensor:
        times = torch.arange(_ROOM_SAMPLES, device=samples.device) / RATE
        decay = 10 ** (-3 * times / self._uniform(samples, 0.1, 0.9))
        tail = torch.randn_like(decay) * decay * (times > self._uniform(samples, 0.001, 0.015))
        level = 10 ** (self._uniform(samples, -15, 10) / 20) * self._chance(samples, 0.35)
        response = functional.normalize(tail) * level + (times == 0)
        size = samples.shape[1] + _ROOM_SAMPLES
        spectrum = torch.fft.rfft(samples, size) * torch.fft.rfft(response, size)
        return torch.fft.irfft(spectrum, size)[:, : samples.shape[1]]

    def _with_noise(self, samples: Tensor) -> Tensor:
        count, length = samples.shape
        which = torch.randint(len(self.noises), (count,), device=samples.device)
        columns = torch.arange(length, device=samples.device) + int(torch.randint(RATE, ()))
        noise = self.noises[which][:, columns % self.noises.shape[1]]
        noise = torch.where(self._chance(samples, 0.15), torch.randn_like(noise), noise)
        babble = sum(samples.roll((n, 7919 * n), (0, 1)) for n in range(1, 5))
        noise = torch.where(self._chance(samples, 0.12), babble, noise)
        level = 10 ** (self._uniform(samples, -42, -8) / 20) * self._chance(samples, 0.6)
        return samples + functional.normalize(noise) * samples.norm(dim=1, keepdim=True) * level

    def _clipped(self, samples: Tensor) -> Tensor:
        share = torch.where(self._chance(samples, 0.06), self._uniform(samples, 0.25, 1), 1)
        limit = samples.abs().amax(1, keepdim=True) * share
        return samples.clamp(-limit, limit)

    def _microphones(self, samples: Tensor) -> Tensor:
        """(batch, bins, 1) gains in power."""
        knots = torch.randn(len(samples), 1, 9, device=samples.device)
        ripple = functional.interpolate(knots, len(self.hz), mode="linear", align_corners=True)
        tilt = torch.log2(self.hz / 1000 + 0.1) * self._uniform(samples, -2.5, 2.5)
        decibels = (ripple[:, 0] * self._uniform(samples, 0, 5) + tilt) * self._chance(samples, 0.8)
        top = torch.where(self._chance(samples, 0.2), self._uniform(samples, 3300, 7800), 1e5)
        bottom = self._uniform(samples, 40, 350) * self._chance(samples, 0.3)
        passed = torch.sigmoid((top - self.hz) / 25) / (1 + (bottom / (self.hz + 1)) ** 6)
        return (10 ** (decibels / 10) * passed)[..., None]

    def _with_band_hidden(self, mel: Tensor) -> Tensor:
        bands = torch.arange(MEL_BANDS, device=mel.device)
        half_width = self._uniform(mel, 0, 5) * self._chance(mel, 0.3)
        hidden = (bands - self._uniform(mel, 0, MEL_BANDS)).abs() < half_width
        return torch.where(hidden[:, None], mel.mean(1, keepdim=True), mel)


def _stretched(mel: Tensor, source_rows: Tensor) -> Tensor:
    earlier = source_rows.long()[..., None].expand(-1, -1, MEL_BANDS)
    return mel.gather(1, earlier).lerp(mel.gather(1, earlier + 1), source_rows.frac()[..., None])
