#!/usr/bin/env python3
"""Times batches and the cache against Ninja and gltfpack. docs/cache.md has the figures.

usage: tests/bench/builds.py SCRATCH_FOLDER [KILN]
"""

import os
import resource
import shutil
import statistics
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

Times = tuple[float, float]  # wall and CPU seconds


def grid_obj(side: int, seed: int) -> str:
    cells = [(x, y) for y in range(side + 1) for x in range(side + 1)]
    lines = [f"v {x} {y} {(x * x + y * 7 + seed) % 11 / 20 + seed}\nvt {x / side} {y / side}" for x, y in cells]
    for x, y in cells:
        if x < side and y < side:
            first = y * (side + 1) + x + 1
            lines.append("f " + " ".join(f"{i}/{i}" for i in (first, first + 1, first + side + 2, first + side + 1)))
    return "\n".join(lines) + "\n"


def write_tga(path: Path, seed: int) -> None:
    pixels = bytes((seed >> 8 * (i % 3)) + i & 255 for i in range(16 * 16 * 3))
    path.write_bytes(struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 16, 16, 24, 0) + pixels)


def make_textured_models(folder: Path, count: int) -> None:
    for i in range(count):
        stem = folder / f"{i % 100}/m{i}"
        stem.parent.mkdir(parents=True, exist_ok=True)
        stem.with_suffix(".obj").write_text(f"mtllib m{i}.mtl\nusemtl m\n" + grid_obj(2, i))
        stem.with_suffix(".mtl").write_text(f"newmtl m\nmap_Kd m{i}.tga\n")
        write_tga(stem.with_suffix(".tga"), i)


def run(command: str) -> Times:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = time.perf_counter(), cpu()
    subprocess.run(command.split(), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start[0], cpu() - start[1]


def compare(title: str, ours: str, peer: str, rounds: int, prepare: Callable[[int], object] = lambda _: None) -> None:
    """Takes turns, so that both meet the same load, and prints medians."""
    samples: list[tuple[float, ...]] = []
    for number in range(rounds):
        prepare(number)
        samples.append(run(ours) + run(peer))
    wall, cpu, peer_wall, peer_cpu = (1000 * statistics.median(column) for column in zip(*samples))
    print(f"{title}: wall {wall:.1f} / {peer_wall:.1f} ms = {wall / peer_wall:.2f}; "
          f"CPU {cpu:.1f} / {peer_cpu:.1f} ms = {cpu / peer_cpu:.2f}", flush=True)


def unchanged_tree() -> None:
    make_textured_models(Path("tree"), 5000)
    edges = [
        f"build out/{path.name}: cook {path}" + (f" | {path.with_suffix('.mtl')}" if path.suffix == ".obj" else "")
        for path in sorted(Path("tree").rglob("*.[ot][bg][ja]"))
    ]
    Path("build.ninja").write_text("rule cook\n  command = : > $out\n" + "\n".join(edges) + "\n")
    cook = "./kiln cook tree -o tree.kpak --cache-dir cache"
    for command in ("ninja", cook, cook):
        run(command)
    compare("10,000 sources, nothing changed / Ninja", cook, "ninja", 15)
    compare("one texture changed / nothing changed", cook, cook, 5,
            lambda n: write_tga(Path("tree/0/m0.tga"), 9999 + n))
    make_textured_models(Path("tenth"), 500)
    compare("10,000 sources / 1,000, no cache", "./kiln cook tree -o a.kpak --no-cache",
            "./kiln cook tenth -o b.kpak --no-cache", 3, forget_outputs)


def forget_outputs(_: int) -> None:
    shutil.rmtree("empty-cache", ignore_errors=True)
    for name in ("a.kpak", "b.kpak"):
        Path(name).unlink(missing_ok=True)


def cold_models() -> None:
    Path("small").mkdir()
    for i in range(1000):
        Path(f"small/{i}.obj").write_text(grid_obj(10, i))
    Path("names").write_text("\n".join(map(str, range(1000))))
    Path("glb").mkdir()
    peer = f"xargs -a names -P {os.cpu_count()} -I N gltfpack -i small/N.obj -o glb/N.glb"
    cook = "./kiln cook small -o a.kpak"
    compare("1,000 small models, no cache / gltfpack", f"{cook} --no-cache", peer, 3, forget_outputs)
    compare("the same into an empty cache", f"{cook} --cache-dir empty-cache", peer, 3, forget_outputs)
    compare("-j 1 / -j 2", f"{cook} --no-cache -j 1", "./kiln cook small -o b.kpak --no-cache -j 2", 5, forget_outputs)
    Path("tiny.obj").write_text(grid_obj(2, 0))
    cook, peer = "./kiln cook tiny.obj -o a.kpak", "gltfpack -i tiny.obj -o tiny.glb"
    compare("one tiny model, no cache / gltfpack", f"{cook} --no-cache", peer, 51, forget_outputs)
    compare("the same, edited each time, with a cache", f"{cook} --cache-dir cache", peer, 51,
            lambda n: Path("tiny.obj").write_text(grid_obj(2, n)))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = Path(sys.argv[2] if len(sys.argv) == 3 else Path(__file__).parents[2] / "build/bin/kiln").resolve()
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    os.symlink(program, "kiln")
    cold_models()
    unchanged_tree()


if __name__ == "__main__":
    main()
