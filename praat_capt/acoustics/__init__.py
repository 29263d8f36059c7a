"""Signal processing: arrays in, arrays out."""

SAMPLING_RATE = 16_000
"""The rate of the samples that these analyses and the encoder read."""
