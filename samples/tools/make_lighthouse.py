"""Makes samples/lighthouse: an OBJ with TGA and SGI textures, a height map for its masonry, and a glowing lantern.

Usage: make_lighthouse.py FOLDER
"""

import math
import sys
from pathlib import Path

import numpy as np
from image_files import Array, write_sgi, write_tga
from obj_model import ObjModel, Point

SIZE = 128
GROUND = 1.2


def mottle(seed: int, feature_size: float) -> Array:
    """Tiling noise with a spread of 1."""
    frequencies = ((np.arange(SIZE) + SIZE // 2) % SIZE - SIZE // 2) / SIZE
    blur = np.exp(-np.add.outer(frequencies**2, frequencies**2) * feature_size**2)
    noise: Array = np.fft.ifft2(np.fft.fft2(np.random.RandomState(seed).randn(SIZE, SIZE)) * blur).real
    return noise / float(noise.std())


def courses(rows: int, columns: int, seed: int) -> tuple[Array, Array]:
    """Staggered blocks: their height, which falls to 0 in the joints, and a shade for each."""
    y, x = (np.indices((SIZE, SIZE)) + 0.5) / SIZE
    row, up = np.divmod(y * rows, 1)
    column, across = np.divmod(x * columns + row % 2 / 2, 1)
    to_joint = np.minimum(np.minimum(up, 1 - up) / rows, np.minimum(across, 1 - across) / columns) * SIZE
    shades = np.random.RandomState(seed).uniform(0.86, 1, (rows, columns))
    return np.clip(to_joint / 2, 0, 1), shades[row.astype(int), column.astype(int) % columns]


def paint(folder: Path) -> None:
    def tinted(shade: Array, color: Point) -> Array:
        return np.multiply.outer(shade, color)

    height, shade = courses(8, 4, 1)
    write_tga(folder / "masonry.tga", tinted(shade * (0.8 + 0.2 * height) + 0.015 * mottle(2, 6), (1, 0.98, 0.94)))
    write_sgi(folder / "masonry_height.bw", 0.2 + 0.6 * height + 0.03 * mottle(3, 8))
    height, shade = courses(8, 8, 4)
    write_sgi(folder / "slates.rgb", tinted(shade**2 * (0.55 + 0.45 * height), (0.36, 0.44, 0.56)))
    write_tga(folder / "turf.tga", tinted(1 + 0.05 * mottle(5, 30) + 0.05 * mottle(6, 3), (0.42, 0.62, 0.27)))


def add_island(model: ObjModel) -> None:
    def rugged(x: float, y: float, z: float) -> Point:
        angle = math.atan2(x, z)
        swell = 1 + 0.09 * math.sin(3 * angle + 1) + 0.06 * math.sin(7 * angle + 5 * y)
        swell += 0.04 * math.sin(11 * angle - 9 * y)
        return 1.15 * x * swell, y, 0.9 * z * swell

    model.part("island")
    model.use("sea")
    model.lathe([(0, -0.25), (6.6, -0.25), (6.6, 0.1), (0, 0.1)], 48, lambda x, y, z: (x, y, z))
    model.use("rock")
    model.lathe([(4.7, 0), (4.3, 0.45), (4.1, 0.8), (3.8, GROUND)], 26, rugged)
    model.use("turf")
    rim = [rugged(3.8 * math.sin(math.tau * i / 26), GROUND, 3.8 * math.cos(math.tau * i / 26)) for i in range(26)]
    model.face(rim, [(x / 3, z / 3) for x, _, z in rim])


def add_tower(model: ObjModel) -> None:
    def place(x: float, y: float, z: float) -> Point:
        return x - 1.5, y + GROUND, z - 0.3

    model.part("tower")
    for band in range(5):
        model.use("red_masonry" if band % 2 else "white_masonry", smooth=True)
        model.lathe([(1.25 - 0.1 * step, 1.1 * step) for step in (band, band + 1)], 32, place, (4, 0.6))
    model.use("iron")
    model.lathe([(0.75, 5.3), (1.2, 5.6), (1.2, 5.7), (0.62, 5.7), (0.62, 6.0), (0, 6.0)], 16, place)
    model.lathe([(1.12, 6.15), (1.18, 6.15), (1.18, 6.21), (1.12, 6.21), (1.12, 6.15)], 16, place)
    for radius, count, top in ((1.15, 16, 6.15), (0.57, 8, 6.8)):
        for post in range(count):
            x, z = radius * math.sin(math.tau * post / count), radius * math.cos(math.tau * post / count)
            model.box(place(x - 0.025, 5.7, z - 0.025), place(x + 0.025, top, z + 0.025))
    model.use("lantern")
    model.lathe([(0.56, 6.0), (0.56, 6.8)], 8, place)
    for height, radius in ((1.5, 1.13), (3.7, 0.93)):
        model.box(place(-0.13, height, 0), place(0.13, height + 0.42, radius))
    model.use("red_paint", smooth=True)
    model.lathe([(0, 6.8), (0.78, 6.8), (0.55, 7.1), (0.1, 7.4), (0.06, 7.5), (0.12, 7.6), (0, 7.75)], 16, place)


def add_cottage(model: ObjModel) -> None:
    eaves, ridge = GROUND + 1.35, GROUND + 2.25
    model.part("cottage")
    model.use("white_masonry")
    model.prism([(0.2, GROUND), (2.6, GROUND), (2.6, eaves), (1.4, ridge), (0.2, eaves)], -1.4, 1.3, 0.6)
    model.use("red_masonry")
    model.prism([(1.8, eaves), (2.2, eaves), (2.2, ridge + 0.35), (1.8, ridge + 0.35)], -0.9, -0.5, 0.6)
    model.use("slates")
    below = [(-0.05, eaves - 0.19), (1.4, ridge), (2.85, eaves - 0.19)]
    model.prism([*below, *((x, y + 0.12) for x, y in reversed(below))], -1.6, 1.5, 0.6)
    model.use("red_paint")
    model.box((0.6, GROUND, 1.3), (1.15, GROUND + 1.05, 1.34))
    model.use("lantern")
    model.box((1.6, GROUND + 0.55, 1.3), (2.15, GROUND + 1.05, 1.32))
    for z in (-0.9, 0.3):
        model.box((2.6, GROUND + 0.5, z), (2.62, GROUND + 1.0, z + 0.55))


def main(folder: Path) -> None:
    model = ObjModel("lighthouse", "make_lighthouse.py")
    masonry = ("map_Kd masonry.tga", "bump masonry_height.bw")
    model.material("white_masonry", "Kd 1 1 1", *masonry)
    model.material("red_masonry", "Kd 0.85 0.22 0.18", *masonry)
    model.material("slates", "map_Kd slates.rgb", "Ks 0.2 0.2 0.2", "Ns 30")
    model.material("turf", "map_Kd turf.tga")
    model.material("rock", "Kd 0.5 0.47 0.45")
    model.material("sea", "Kd 0.14 0.45 0.62", "Ks 0.4 0.4 0.4", "Ns 60")
    model.material("iron", "Kd 0.17 0.18 0.21", "Ks 0.3 0.3 0.3", "Ns 40")
    model.material("red_paint", "Kd 0.75 0.16 0.13", "Ks 0.4 0.4 0.4", "Ns 50")
    model.material("lantern", "Kd 0.5 0.4 0.2", "Ke 1 0.8 0.38")
    add_island(model)
    add_tower(model)
    add_cottage(model)
    model.write(folder)
    paint(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
