"""The mesh settings, from the command line to the pack."""

import math

import pytest
from programs import assets, cook, kiln, write, write_image


def write_hill(size=24):
    """A textured height field of quads, with no normals."""
    write_image("grass.png", [[(x * 4, y * 4, 0) for x in range(64)] for y in range(64)])
    write("hill.mtl", "newmtl grass\nmap_Kd grass.png\n")
    lines = ["mtllib hill.mtl", "usemtl grass"]
    for x in range(size + 1):
        for z in range(size + 1):
            lines += [f"v {x} {math.sin(x / 3) * math.cos(z / 5):.5f} {z}", f"vt {x / size} {z / size}"]
    for x in range(size):
        for z in range(size):
            first = x * (size + 1) + z + 1
            lines.append("f " + " ".join(f"{i}/{i}" for i in (first, first + 1, first + size + 2, first + size + 1)))
    return write("hill.obj", "\n".join(lines) + "\n")


def cook_hill(*flags):
    return assets(cook(write_hill(), "--lods", "1", *flags))["hill.obj"]


def test_compression_shrinks_models_and_textures_and_changes_nothing_else():
    plain = assets(cook(write_hill(), "--format", "rgba8"))
    packed = assets(cook("hill.obj", "--format", "rgba8", "--compress", pack="small.kpak"))
    assert len(plain) == 2
    for name, asset in plain.items():
        assert packed[name].pop("bytes") < 0.7 * asset.pop("bytes")
        assert packed[name] == asset


def test_bits_set_the_reported_errors():
    errors = cook_hill("--position-bits", "8", "--uv-bits", "6", "--normal-bits", "6")["errors"]
    assert 0.3 * 24 / 255 < errors["position"] <= math.sqrt(3) / 2 * 24 / 255
    assert 0.3 / 63 < errors["uv"] <= math.sqrt(2) / 2 / 63 + 1e-6
    assert 1 < errors["normal_degrees"] < 4.5
    floats = cook_hill("--vertex-format", "float")["errors"]
    assert floats["position"] == floats["uv"] == 0


@pytest.mark.parametrize(
    "flags, vertex_bytes, index_bytes",
    [
        (["--tangents", "always"], 8, 0),
        (["--normal-bits", "8"], -4, 0),
        (["--vertex-format", "float"], 16, 0),
        (["--attributes", "position"], -8, 0),
        (["--index-bits", "32"], 0, 2),
    ],
)
def test_layouts_cost_what_they_should(flags, vertex_bytes, index_bytes):
    added = cook_hill(*flags)["bytes"] - cook_hill()["bytes"]
    assert added == pytest.approx(25 * 25 * vertex_bytes + 24 * 24 * 6 * index_bytes, abs=100)


def test_strips_are_smaller_with_the_same_triangles():
    as_list, as_strips = cook_hill(), cook_hill("--topology", "strip")
    assert as_strips["triangles"] == as_list["triangles"] == 24 * 24 * 2
    assert as_strips["bytes"] < as_list["bytes"] - 24 * 24 * 2 * 2


def test_up_and_scale_reach_the_bounds():
    bounds = cook_hill("--up", "z", "--scale", "0.5")["bounds"]
    assert bounds["min"] == pytest.approx([0, 0, -0.5], abs=0.01)
    assert bounds["max"] == pytest.approx([12, 12, 0.5], abs=0.01)


@pytest.mark.parametrize(
    "flag, value",
    [("--attributes", "normal,uv0"), ("--position-bits", "2"), ("--max-influences", "9"), ("--crease-angle", "200")],
)
def test_a_bad_value_is_a_wrong_call(flag, value):
    assert flag in kiln("cook", write_hill(), flag, value, "-o", "out.kpak", status=2).stderr
