"""Makes samples/room: a VRML 1.0 room in the manner of a radiosity export, with its light baked into the vertices.

Usage: make_room.py FOLDER
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from image_files import write_tga
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Triple = tuple[float, float, float]

WIDTH, HEIGHT, DEPTH = 4.8, 2.6, 3.8
SUN_DIRECTION, SUN_LIGHT = (-1.0, 0.66, -0.2), (4.2, 3.4, 2.2)
AMBIENT_LIGHT = 0.05
SKY_LIGHT = (0.8, 0.95, 1.3)
LAMP_POSITION, LAMP_LIGHT = (4.2, 1.52, 0.5), (0.7, 0.42, 0.18)
FILL_POSITION, FILL_LIGHT = (2.6, 2.3, 2.3), (0.3, 0.26, 0.21)


@dataclass
class Panel:
    """A rectangle across two axes, cut into cells. It faces along across x up."""

    corner: Array
    across: Array
    up: Array
    cell: float

    @property
    def normal(self) -> Array:
        normal: Array = np.cross(self.across, self.up)
        return normal / np.linalg.norm(normal)

    @property
    def cells(self) -> tuple[int, int]:
        columns, rows = (max(1, round(float(np.linalg.norm(side)) / self.cell)) for side in (self.across, self.up))
        return columns, rows

    def fractions(self) -> Array:
        columns, rows = self.cells
        return np.array([(x / columns, y / rows) for y in range(rows + 1) for x in range(columns + 1)])

    def points(self, inset: float = 0) -> Array:
        sides = np.array([self.across, self.up])
        margin = np.minimum(inset / np.linalg.norm(sides, axis=1), 0.5)
        points: Array = self.corner + np.clip(self.fractions(), margin, 1 - margin) @ sides
        return points


@dataclass
class Thing:
    """One object. With no name it is known by its texture, which repeats every `tile` metres or else fits once."""

    name: str
    panels: list[Panel]
    reflectance: Triple
    texture: str = ""
    tile: float = 0
    glow: Triple | None = None


def panel(corner: Triple, across: Triple, up: Triple, cell: float) -> Panel:
    return Panel(np.array(corner, float), np.array(across, float), np.array(up, float), cell)


def box(low: Triple, high: Triple, cell: float = 0.22) -> list[Panel]:
    """The sides and the top."""
    (x0, y0, z0), (x1, y1, z1) = low, high
    x, y, z = x1 - x0, y1 - y0, z1 - z0
    return [
        panel((x0, y0, z1), (x, 0, 0), (0, y, 0), cell),
        panel((x1, y0, z0), (-x, 0, 0), (0, y, 0), 3 * cell),
        panel((x1, y0, z1), (0, 0, -z), (0, y, 0), cell),
        panel((x0, y0, z0), (0, 0, z), (0, y, 0), cell),
        panel((x0, y1, z1), (x, 0, 0), (0, 0, -z), cell),
    ]


def furnish() -> list[Thing]:
    walls = [
        panel((0, 0, 0), (WIDTH, 0, 0), (0, HEIGHT, 0), 0.15),
        panel((0, 0, DEPTH), (0, 0, -DEPTH), (0, HEIGHT, 0), 0.24),
        panel((WIDTH, 0, 0), (0, 0, DEPTH), (0, HEIGHT, 0), 0.24),
        panel((WIDTH, 0, DEPTH), (-WIDTH, 0, 0), (0, HEIGHT, 0), 0.5),
    ]
    couch = box((1.3, 0, 0.1), (3.5, 0.3, 1.0)) + box((1.3, 0.3, 0.1), (3.5, 0.92, 0.34))
    for x in (1.1, 3.5):
        couch += box((x, 0, 0.1), (x + 0.2, 0.64, 1.04))
    for x in (1.32, 2.41):
        couch += box((x, 0.3, 0.34), (x + 1.07, 0.46, 1.04))
    table = box((1.8, 0.38, 1.7), (3.0, 0.44, 2.35), 0.13)
    for x in (1.85, 2.89):
        for z in (1.75, 2.24):
            table += box((x, 0, z), (x + 0.06, 0.38, z + 0.06), 0.4)[:4]
    frame = box((0, 1.45, 1.4), (0.04, 1.49, 2.9), 0.8)
    for z in (1.34, 2.12, 2.9):
        frame += box((0, 0.9, z), (0.05, 2.2, z + 0.06), 0.7)
    for y in (0.84, 2.2):
        frame += box((0, y, 1.3), (0.08, y + 0.06, 3.0), 0.8)
    stand = box((4.05, 0, 0.35), (4.35, 0.04, 0.65)) + box((4.185, 0.04, 0.485), (4.215, 1.35, 0.515), 0.5)[:4]
    shade = box((4.02, 1.35, 0.32), (4.38, 1.7, 0.68), 1)
    floor = panel((0, 0, DEPTH), (WIDTH, 0, 0), (0, 0, -DEPTH), 0.115)
    rug = panel((1.1, 0.012, 2.95), (2.6, 0, 0), (0, 0, -1.75), 0.075)
    picture = panel((1.8, 1.3, 0.035), (1.2, 0, 0), (0, 0.8, 0), 0.4)
    return [
        Thing("Window", [panel((0.01, 0.9, 2.9), (0, 0, -1.5), (0, 1.3, 0), 2)], (0, 0, 0), glow=(0.8, 0.9, 1)),
        Thing("Walls", walls, (0.74, 0.7, 0.6)),
        Thing("Ceiling", [panel((0, HEIGHT, 0), (WIDTH, 0, 0), (0, 0, DEPTH), 0.5)], (0.8, 0.8, 0.78)),
        Thing("Floor", [floor], (0.42, 0.26, 0.13), "oak.tga", 1.2),
        Thing("", [rug], (0.4, 0.13, 0.09), "rug.tga"),
        Thing("", couch, (0.08, 0.22, 0.26), "couch.tga", 0.5),
        Thing("", [picture], (0.4, 0.3, 0.25), "picture.tga"),
        Thing("Table", table, (0.42, 0.26, 0.13), "oak.tga", 2.4),
        Thing("Book", box((2.0, 0.44, 1.9), (2.3, 0.485, 2.12), 0.3), (0.7, 0.62, 0.45)),
        Thing("PictureFrame", box((1.75, 1.25, 0), (3.05, 2.15, 0.03), 0.7), (0.07, 0.045, 0.03)),
        Thing("WindowFrame", frame, (0.85, 0.85, 0.82)),
        Thing("LampStand", stand, (0.09, 0.08, 0.07)),
        Thing("LampShade", shade, (0, 0, 0), glow=(1, 0.9, 0.68)),
    ]


def cast(panels: list[Panel], origins: Array, directions: Array) -> tuple[Array, Indices]:
    """For each ray, how many times its direction it travels, and the vertex nearest its hit (-1 for none)."""
    nearest = np.full(len(origins), np.inf)
    vertex = np.full(len(origins), -1, dtype=np.intp)
    first = 0
    for each in panels:
        columns, rows = each.cells
        axis = int(np.argmax(np.abs(each.normal)))
        with np.errstate(divide="ignore", invalid="ignore"):
            travel = (each.corner[axis] - origins[:, axis]) / directions[:, axis]
        rays = np.flatnonzero((travel > 1e-6) & (travel < nearest))
        offsets = origins[rays] + directions[rays] * travel[rays, None] - each.corner
        u, v = (offsets @ side / (side @ side) for side in (each.across, each.up))
        inside = (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1)
        rays = rays[inside]
        nearest[rays] = travel[rays]
        vertex[rays] = first + np.rint(v[inside] * rows) * (columns + 1) + np.rint(u[inside] * columns)
        first += (columns + 1) * (rows + 1)
    return nearest, vertex


def spiral(count: int) -> Array:
    """Points spread evenly over the unit disc, each lifted to the hemisphere."""
    steps = np.arange(count) + 0.5
    radius, angle = np.sqrt(steps / count), steps * np.pi * (3 - np.sqrt(5))
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), np.sqrt(1 - radius**2)], axis=1)


def direct_light(things: list[Thing], points: Array, normals: Array) -> Array:
    """Sun, sky and two lamps. Each has an area, which softens its shadows."""
    window = things[0].panels[0]
    panels = [each for thing in things if thing.name != "LampShade" for each in thing.panels]
    light = np.zeros_like(points)

    def add_source(position: Array, color: Array, facing: Array | None = None) -> None:
        to_source = position - points
        distance = np.linalg.norm(to_source, axis=1)
        strength = np.maximum((to_source * normals).sum(axis=1), 0) / distance / (distance**2 + 0.15)
        if facing is not None:
            strength *= np.maximum(-to_source @ facing, 0) / distance
        light[:] += (strength * (cast(panels, points, to_source)[0] > 0.999))[:, None] * color

    samples = spiral(24)
    for x, y, _ in samples:
        sun = np.array(SUN_DIRECTION) + (0, 0.07 * x, 0.07 * y)
        sun /= np.linalg.norm(sun)
        hits = cast(panels, points, np.broadcast_to(sun, points.shape))[1]
        through_window = (hits >= 0) & (hits < len(window.fractions()))
        light += (through_window * np.maximum(normals @ sun, 0))[:, None] * SUN_LIGHT / len(samples)
        in_window = window.corner + window.across * (x + 1) / 2 + window.up * (y + 1) / 2 + 0.1 * window.normal
        add_source(in_window, np.array(SKY_LIGHT) / len(samples), window.normal)
        add_source(np.array(LAMP_POSITION) + (0.14 * x, 0, 0.14 * y), np.array(LAMP_LIGHT) / len(samples))
        add_source(np.array(FILL_POSITION) + (0.5 * x, 0, 0.5 * y), np.array(FILL_LIGHT) / len(samples))
    return light


def solve(things: list[Thing]) -> Array:
    """The light that reaches each vertex, after four bounces."""
    panels = [each for thing in things for each in thing.panels]
    counts = [len(each.fractions()) for each in panels]
    normals = np.repeat([each.normal for each in panels], counts, axis=0)
    tangents = np.repeat([each.across / np.linalg.norm(each.across) for each in panels], counts, axis=0)
    reflectance = np.repeat([thing.reflectance for thing in things for _ in thing.panels], counts, axis=0)
    points = np.concatenate([each.points(inset=0.02) for each in panels]) + 0.014 * normals

    directions = spiral(160) @ np.stack([tangents, np.cross(normals, tangents), normals], axis=1)
    origins = np.broadcast_to(points[:, None], directions.shape)
    seen = cast(panels, origins.reshape(-1, 3), directions.reshape(-1, 3))[1].reshape(len(points), -1)
    sees_front = (seen >= 0) & ((normals[seen] * directions).sum(axis=2) < 0)
    direct = direct_light(things, points, normals)
    light = direct
    for _ in range(4):
        light = direct + ((light * reflectance)[seen] * sees_front[..., None]).mean(axis=1)

    # A vertex inside another box is black, and would stain the visible part of its cells.
    buried = sees_front.mean(axis=1) < 0.7
    for part, hidden in zip(np.split(light, np.cumsum(counts)[:-1]), np.split(buried, np.cumsum(counts)[:-1])):
        if not hidden.all():
            part[hidden] = 0.6 * np.quantile(part[~hidden], 0.2, axis=0)
    return light


def numbers(rows: Array, digits: int) -> str:
    """A compact list, as exporters write them: ".5" for "0.500"."""

    def short(value: float) -> str:
        return f"{value:.{digits}f}".strip("0").rstrip(".") or "0"

    items = [" ".join(short(value) for value in row) for row in rows]
    return "[\n" + ",\n".join(",".join(items[at : at + 8]) for at in range(0, len(items), 8)) + " ]"


def describe(thing: Thing, light: Array) -> str:
    shown = 1 - np.exp(-1.9 * (light + AMBIENT_LIGHT))
    colors = (shown if thing.texture else shown * thing.reflectance) ** (1 / 2.2)
    if thing.glow:
        colors[:] = thing.glow
    faces, first = [], 0
    for each in thing.panels:
        columns, rows = each.cells
        for row in range(rows):
            starts = range(first + row * (columns + 1), first + row * (columns + 1) + columns)
            faces.append("".join(f"{at},{at + 1},{at + columns + 2},{at + columns + 1},-1," for at in starts))
        first += (columns + 1) * (rows + 1)
    lines = [f"DEF {thing.name} Separator {{" if thing.name else "Separator {"]
    if thing.texture:
        uvs = [
            each.fractions() * (np.linalg.norm([each.across, each.up], axis=1) / thing.tile if thing.tile else 1)
            for each in thing.panels
        ]
        lines.append(f'Texture2 {{ filename "{thing.texture}" }}')
        lines.append(f"TextureCoordinate2 {{ point {numbers(np.concatenate(uvs), 3)} }}")
    points = np.abs(np.concatenate([each.points() for each in thing.panels]))
    lines.append(f"Material {{ ambientColor [] diffuseColor [] specularColor [] emissiveColor {numbers(colors, 2)} }}")
    lines.append(f"Coordinate3 {{ point {numbers(points, 3)} }}")
    return "\n".join([*lines, "IndexedFaceSet { coordIndex [", *faces, "] }", "}"])


def paint() -> dict[str, Array]:
    """Textures as rows of RGB from 0 to 1, top row first."""
    random = np.random.default_rng(1)

    def canvas(width: int, height: int, color: Triple) -> tuple[Array, Array, Array]:
        u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
        return u, v, np.ones((height, width, 3)) * color

    u, v, oak = canvas(64, 96, (0.74, 0.56, 0.37))
    plank = (v * 8).astype(int)
    grain = random.uniform(-1, 1, (96, 1)) * (0.04 + 0.025 * np.sin(2 * np.pi * (u + random.random((96, 1)))))
    joints = (v * 8 % 1 < 0.08) | ((u + plank * 0.375) % 1 < 1 / 64)
    oak *= ((random.uniform(0.88, 1.06, 8)[plank] + grain) * np.where(joints, 0.72, 1))[..., None]

    u, v, rug = canvas(120, 80, (0.64, 0.2, 0.16))
    edge = np.minimum(np.minimum(u, 1 - u) * 1.5, np.minimum(v, 1 - v))
    diamond = np.abs(u * 6 % 1 - 0.5) + np.abs(v * 4 % 1 - 0.5)
    rug[np.abs(diamond - 0.4) < 0.05] = (0.86, 0.62, 0.34)
    rug[diamond < 0.16] = (0.17, 0.24, 0.36)
    for width, color in ((0.15, (0.9, 0.82, 0.66)), (0.125, (0.17, 0.24, 0.36)), (0.035, (0.9, 0.82, 0.66))):
        rug[edge < width] = color
    rug *= random.uniform(0.94, 1.04, (80, 120, 1))

    u, v, couch = canvas(32, 32, (0.3, 0.53, 0.56))
    couch *= 1 + random.uniform(-0.04, 0.04, (32, 1, 1)) + random.uniform(-0.04, 0.04, (1, 32, 1))

    u, v, picture = canvas(72, 48, (0.36, 0.5, 0.72))
    picture += np.minimum(1.7 * v, 1)[..., None] * (0.64, 0.22, -0.3)
    picture += np.clip((0.12 - np.hypot((u - 0.66) * 1.5, v - 0.4)) * 48, 0, 1)[..., None] * (0.3, 0.3, 0.25)
    for layer, color in enumerate(((0.55, 0.42, 0.52), (0.3, 0.33, 0.45), (0.13, 0.23, 0.28))):
        ridge = 0.55 + 0.14 * layer + 0.06 * np.sin(7 * u + 2.2 * layer) + 0.02 * np.sin(19 * u + layer)
        picture += np.clip((v - ridge) * 48, 0, 1)[..., None] * (color - picture)
    return {"oak.tga": oak, "rug.tga": rug, "couch.tga": couch, "picture.tga": picture}


def main(folder: Path) -> None:
    things = furnish()
    ends = np.cumsum([sum(len(each.fractions()) for each in thing.panels) for thing in things])
    objects = [describe(thing, light) for thing, light in zip(things, np.split(solve(things), ends[:-1]))]
    header = [
        "#VRML V1.0 ascii",
        "# Made by samples/tools/make_room.py in the manner of a radiosity export.",
        "Separator {",
        "ShapeHints { vertexOrdering COUNTERCLOCKWISE shapeType SOLID }",
        "MaterialBinding { value PER_VERTEX_INDEXED }",
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "room.wrl").write_text("\n".join([*header, *objects, "}", ""]))
    for name, image in paint().items():
        write_tga(folder / name, image)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
