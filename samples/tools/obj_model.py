"""Builds an OBJ file from polygons, lathed profiles and prisms. Y is up."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

Point = tuple[float, float, float]
Pair = tuple[float, float]
Placement = Callable[[float, float, float], Point]


class ObjModel:
    def __init__(self, name: str, script: str) -> None:
        self.name = name
        self.header = f"# Made by samples/tools/{script}\n"
        self.materials: list[str] = []
        self.values: dict[str, dict[str, int]] = {"v": {}, "vt": {}}
        self.statements: list[str] = []
        self.swatch: Pair | None = None  # the one UV of faces that are given none

    def material(self, name: str, *statements: str) -> None:
        self.materials.append("\n".join([f"newmtl {name}", *statements]))

    def part(self, name: str) -> None:
        self.statements.append(f"o {name}")

    def use(self, material: str, smooth: bool = False) -> None:
        self.statements += [f"usemtl {material}", "s 1" if smooth else "s off"]

    def index(self, keyword: str, numbers: Sequence[float]) -> int:
        known = self.values[keyword]
        return known.setdefault(" ".join(f"{round(number, 3) + 0.0:g}" for number in numbers), len(known) + 1)

    def face(self, points: Sequence[Point], uvs: Sequence[Pair] | None = None) -> None:
        """Anticlockwise from outside. A corner that repeats the one before it is left out."""
        if not uvs and self.swatch:
            uvs = [self.swatch] * len(points)
        indices = [self.index("v", point) for point in points]
        words = [f"{index}/{self.index('vt', uvs[i])}" if uvs else str(index) for i, index in enumerate(indices)]
        kept = [word for i, word in enumerate(words) if indices[i] != indices[i - 1]]
        if len(kept) >= 3:
            self.statements.append("f " + " ".join(kept))

    def lathe(self, profile: Sequence[Pair], sides: int, place: Placement, repeats: Pair | None = None) -> None:
        """Turns (radius, height) pairs about Y, bottom first. `place` moves each point to where it belongs."""
        for lower, upper in zip(profile, profile[1:]):
            for side in range(sides):
                corners = [(side, lower), (side + 1, lower), (side + 1, upper), (side, upper)]
                turns = [(math.tau * (step % sides) / sides, radius, y) for step, (radius, y) in corners]
                points = [place(radius * math.sin(angle), y, radius * math.cos(angle)) for angle, radius, y in turns]
                uvs = [(repeats[0] * step / sides, repeats[1] * y) for step, (_, y) in corners] if repeats else None
                self.face(points, uvs)

    def prism(self, outline: Sequence[Pair], back: float, front: float, tiling: float = 0) -> None:
        """An anticlockwise outline in X and Y, which may be concave, drawn out along Z."""
        for z, ring in ((front, list(outline)), (back, list(outline)[::-1])):
            self.face([(x, y, z) for x, y in ring], [(x * tiling, y * tiling) for x, y in ring] if tiling else None)
        for first, second in zip(outline, [*outline[1:], outline[0]]):
            length = math.dist(first, second) * (1 if second[1] >= first[1] else -1)
            ends = [(first, front, 0.0), (first, back, 0.0), (second, back, length), (second, front, length)]
            uvs = [(z * tiling, (first[1] + along) * tiling) for _, z, along in ends]
            self.face([(x, y, z) for (x, y), z, _ in ends], uvs if tiling else None)

    def box(self, low: Point, high: Point) -> None:
        self.prism([(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])], low[2], high[2])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        values = [f"{keyword} {text}" for keyword, known in self.values.items() for text in known]
        lines = [f"mtllib {self.name}.mtl", *values, *self.statements]
        (folder / f"{self.name}.obj").write_text(self.header + "\n".join(lines) + "\n")
        (folder / f"{self.name}.mtl").write_text(self.header + "\n\n".join(self.materials) + "\n")
