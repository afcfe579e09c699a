"""Files that earlier versions wrote must keep opening, whole. Never cook those in frozen/ again; add a folder.

The expected measures are those of the sources that they were cooked from.
"""

import pytest
from programs import BIN, TESTS, assets, info, kiln, read_image, run

VERSION_1 = TESTS / "frozen/v1"


@pytest.mark.parametrize(
    "name, triangles, area, volume, joints, clips",
    [
        ("car.obj", 1428, 67.618, 8.873, 0, []),
        ("stoker.def", 1694, 5302.1, 14418.7, 14, ["walk", "wave"]),
        ("banner.md3", 520, 1574.3, -147.9, 0, ["wave"]),
    ],
)
def test_a_version_1_pack_gives_back_its_models(name, triangles, area, volume, joints, clips):
    kiln("export", VERSION_1 / "samples.kpak", name, "-o", "model.glb")
    model = info("model.glb")
    assert (model["triangles"], model["joints"]) == (triangles, joints)
    assert [model["area"], model["volume"]] == pytest.approx([area, volume], rel=2e-3)
    assert [clip["name"] for clip in model["animations"]] == clips


def test_a_version_1_pack_verifies_and_gives_back_its_textures():
    kiln("verify", VERSION_1 / "samples.kpak")
    assert len(assets(VERSION_1 / "samples.kpak")) == 11
    kiln("export", VERSION_1 / "samples.kpak", "car.tga", "-o", "car.png")
    assert read_image("car.png")[0, 1] == pytest.approx([26, 153, 161, 255], abs=2)


@pytest.mark.skipif(not (BIN / "draw-vbo").exists(), reason="built without the player")
def test_a_version_1_vbo_draws(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    assert run("draw-vbo", VERSION_1 / "car.vbo", "car.png").stdout.endswith("draw calls: 1\n")
    rows, columns = read_image("car.png")[:, :, 3].nonzero()
    assert [columns.min(), columns.max(), rows.min(), rows.max()] == pytest.approx([83, 515, 122, 299], abs=1)
