"""Makes samples/car: a pickup that faces +X, with a part for each wheel and one material.

Usage: make_car.py FOLDER
"""

import math
import sys
from pathlib import Path

import numpy as np
from image_files import write_tga
from obj_model import ObjModel, Pair, Point

AXLES = {"front": 1.25, "rear": -1.2}
WHEEL_RADIUS, HALF_WIDTH = 0.4, 0.85
COLORS = {
    "paint": (0.1, 0.6, 0.63),
    "cream": (0.95, 0.91, 0.8),
    "glass": (0.14, 0.24, 0.33),
    "chrome": (0.68, 0.7, 0.73),
    "rubber": (0.14, 0.14, 0.15),
    "lamp": (1, 0.93, 0.6),
    "wood": (0.72, 0.5, 0.28),
    "tail_lamp": (0.85, 0.1, 0.08),
}


def dip(car: ObjModel, color: str, smooth: bool = False) -> None:
    """Points the faces that follow at one swatch of the texture."""
    car.use("car", smooth)
    car.swatch = ((list(COLORS).index(color) + 0.5) / len(COLORS), 0.5)


def arch(center: float, radius: float) -> list[Pair]:
    return [(center - radius * math.cos(math.pi * i / 8), 0.4 + radius * math.sin(math.pi * i / 8)) for i in range(9)]


def add_body(car: ObjModel) -> None:
    car.part("body")
    dip(car, "paint")
    bottom = [(-2.05, 0.4), *arch(AXLES["rear"], 0.48), *arch(AXLES["front"], 0.48), (2.0, 0.4)]
    top = [(2.04, 0.85), (1.9, 1.04), (0.85, 1.14), (-0.5, 1.14), (-0.5, 0.95), (-2.05, 0.95)]
    car.prism([*bottom, *top], -HALF_WIDTH, HALF_WIDTH)
    for side in (-1, 1):
        near, far = sorted((side * HALF_WIDTH, side * (HALF_WIDTH - 0.08)))
        car.box((-2.05, 0.95, near), (-0.5, 1.14, far))
    car.box((-2.05, 0.95, 0.08 - HALF_WIDTH), (-1.97, 1.14, HALF_WIDTH - 0.08))
    dip(car, "cream")
    car.prism([(-0.48, 1.14), (0.82, 1.14), (0.46, 1.72), (0.3, 1.78), (-0.34, 1.78), (-0.44, 1.7)], -0.78, 0.78)
    dip(car, "glass")
    car.prism([(-0.3, 1.2), (0.68, 1.2), (0.39, 1.66), (-0.28, 1.66)], -0.79, 0.79)
    car.prism([(-0.485, 1.26), (0.8, 1.2), (0.505, 1.67), (-0.455, 1.64)], -0.68, 0.68)
    dip(car, "chrome")
    car.box((1.98, 0.38, -0.9), (2.16, 0.54, 0.9))
    car.box((-2.17, 0.38, -0.9), (-2.03, 0.54, 0.9))
    for bar in range(3):
        car.box((2.0, 0.6 + 0.09 * bar, -0.38), (2.06, 0.65 + 0.09 * bar, 0.38))
    dip(car, "rubber")
    car.box((-1.8, 0.34, -0.55), (1.8, 0.88, 0.55))
    for across in (-0.6, 0.6):
        dip(car, "lamp", smooth=True)
        car.lathe([(0.13, 0), (0.13, 0.05), (0.09, 0.09), (0, 0.11)], 12, lambda x, y, z: (2 + y, 0.73 - x, across + z))
        dip(car, "tail_lamp")
        car.box((-2.08, 0.7, across - 0.15), (-2.05, 0.85, across + 0.15))
    dip(car, "wood")
    car.box((-1.7, 0.95, -0.55), (-1.1, 1.45, 0.05))
    car.box((-1.05, 0.95, 0), (-0.62, 1.3, 0.6))


def add_wheel(car: ObjModel, name: str, axle: float, side: int) -> None:
    def place(x: float, y: float, z: float) -> Point:
        return axle + x, WHEEL_RADIUS - side * z, side * (0.62 + y)

    car.part(name)
    dip(car, "rubber", smooth=True)
    car.lathe([(0, 0), (0.34, 0), (WHEEL_RADIUS, 0.06), (WHEEL_RADIUS, 0.24), (0.34, 0.3), (0.24, 0.29)], 20, place)
    dip(car, "cream")
    car.lathe([(0.24, 0.29), (0.21, 0.24), (0, 0.24)], 20, place)
    dip(car, "chrome")
    car.lathe([(0.19, 0.24), (0.07, 0.3), (0, 0.3)], 4, place)  # square, so that a turn shows


def main(folder: Path) -> None:
    car = ObjModel("car", "make_car.py")
    car.material("car", "map_Kd car.tga", "Ks 0.4 0.4 0.4", "Ns 70")
    add_body(car)
    for end, axle in AXLES.items():
        add_wheel(car, f"wheel_{end}_left", axle, -1)
        add_wheel(car, f"wheel_{end}_right", axle, 1)
    car.write(folder)
    write_tga(folder / "car.tga", np.array([list(COLORS.values())]).repeat(8, axis=0).repeat(8, axis=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
