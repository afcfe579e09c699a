"""kiln_add_pack() under real CMake, Make and Ninja."""

import subprocess
import time
from pathlib import Path

import pytest
from programs import BIN, TESTS, assets, write
from recipes import write_model, write_picture

LISTS = """
cmake_minimum_required(VERSION 3.20)
project(game NONE)
include("{module}")
add_subdirectory(data)
"""

DATA_LISTS = """
kiln_add_pack(props ALL OUTPUT props.kpak SOURCES "my art" OPTIONS --root maps --set "*.png:max-size=8")
kiln_add_pack(menus ALL OUTPUT packs/menus.kpak RECIPE kiln.toml PACK ui PROFILE phone)
get_target_property(file menus KILN_PACK_FILE)
message(STATUS "menus: ${file}")
"""

RECIPE = """
pack = [{output = "all.kpak", sources = "."}, {output = "ui.kpak", sources = "ui"}]
profile.phone.max-size = %d
"""


def cmake(*arguments, status=0):
    done = subprocess.run(["cmake", *arguments], capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def configure(generator, **options):
    write("my game/CMakeLists.txt", LISTS.format(module=TESTS.parent / "cmake/KilnAddPack.cmake"))
    return cmake("-S", "my game", "-B", "my game/build", "-G", generator, f"-DKILN_EXECUTABLE={BIN}/kiln", **options)


def cooked():
    """Builds twice. Returns the packs for which the first build ran kiln; the second must run it for none."""
    first, second = (cmake("--build", "my game/build") for _ in range(2))
    assert "Cooking" not in second
    time.sleep(0.02)  # so that the next edit has a later stamp than the packs
    return [name for name in ("props", "menus") if f"Cooking {name}.kpak" in first]


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_packs_follow_their_sources(generator):
    data, props, menus = Path("my game/data"), "my game/build/data/props.kpak", "my game/build/data/packs/menus.kpak"
    write(data / "CMakeLists.txt", DATA_LISTS)
    write(data / "kiln.toml", RECIPE % 4)
    write_model(data / "my art/a.obj", texture="wall.png")
    write_picture(data / "maps/wall.png")
    write_picture(data / "ui/icon.png")
    assert f"menus: {Path(menus).resolve()}" in configure(generator)
    assert cooked() == ["props", "menus"]
    assert (assets(props)["wall.png"]["width"], assets(menus)["ui/icon.png"]["width"]) == (8, 4)

    write_picture(data / "maps/wall.png", 4)
    assert cooked() == ["props"]
    assert assets(props)["wall.png"]["width"] == 4

    write(data / "kiln.toml", RECIPE % 2)
    assert cooked() == ["menus"]
    assert assets(menus)["ui/icon.png"]["width"] == 2

    # CMake rewrites the depfile for Ninja, and loses the escapes of '#' and '$' on the way.
    added = write_model(data / "my art" / ("b 1.obj" if generator == "Ninja" else "b #1 $x.obj"))
    assert cooked() == ["props"]
    write_model(added, 5)
    assert cooked() == ["props"]
    assert assets(props)[added.name]["triangles"] == 5

    added.unlink()
    assert cooked() == ["props"]
    assert added.name not in assets(props)


def test_a_wrong_call_stops_the_configuration():
    write("my game/data/CMakeLists.txt", "kiln_add_pack(a OUTPUT a.kpak)")
    assert "needs either SOURCES or RECIPE" in configure("Ninja", status=1)
