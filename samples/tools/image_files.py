"""Writes the samples' textures. An image is rows of RGB from 0 to 1, top row first; a grey one has no third axis."""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def to_bytes(image: Array) -> bytes:
    return bytes(np.rint(np.clip(image, 0, 1) * 255).astype(np.uint8).tobytes())


def write_tga(path: Path, image: Array) -> None:
    height, width, _ = image.shape
    path.write_bytes(struct.pack("<2xB9xHHBx", 2, width, height, 24) + to_bytes(image[::-1, :, ::-1]))


def write_sgi(path: Path, image: Array) -> None:
    planes = np.moveaxis(np.atleast_3d(image)[::-1], 2, 0)
    channels, height, width = planes.shape
    header = struct.pack(">HBBHHHHii", 474, 0, 1, 2 if channels == 1 else 3, width, height, channels, 0, 255)
    path.write_bytes(header.ljust(512, b"\0") + to_bytes(planes))
