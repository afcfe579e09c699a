"""The textures of a pack: formats by use, atlases, and export."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from programs import assets, cook, kiln, read_image, write, write_image

GREEN, BLUE, MAGENTA = (0, 200, 0), (0, 0, 200), (255, 0, 255)
LEFT = [(0.1, 0.2), (0.45, 0.3), (0.2, 0.8)]
RIGHT = [(0.6, 0.1), (0.9, 0.5), (0.55, 0.9)]


def write_model(name, uvs, maps="map_Kd atlas.png"):
    """One triangle, with v counted from the top."""
    write(f"{name}.mtl", f"newmtl paint\nKd 1 1 1\n{maps}\n")
    corners = "".join(f"vt {u} {1 - v}\n" for u, v in uvs)
    text = f"mtllib {name}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{corners}usemtl paint\nf 1/1 2/2 3/3\n"
    return write(f"{name}.obj", text)


def write_atlas():
    atlas = Image.new("RGB", (64, 64), MAGENTA)
    for uvs, color in ((LEFT, GREEN), (RIGHT, BLUE)):
        ImageDraw.Draw(atlas).polygon([(64 * u - 0.5, 64 * v - 0.5) for u, v in uvs], color, color)
        ImageDraw.Draw(atlas).line([(64 * u - 0.5, 64 * v - 0.5) for u, v in uvs + uvs[:1]], color, 3)
    atlas.save("atlas.png")
    return read_image("atlas.png")


def exported(pack, name, mip=0):
    kiln("export", pack, name, "--mip", mip, "-o", "exported.png")
    return read_image("exported.png")


def write_maps():
    down, right = np.indices((24, 24))
    write_image("color.png", np.stack([10 * right, 10 * down, 0 * down], -1))
    write_image("grey.png", 10 * right)
    write_image("normals.png", np.stack([116 + right, 116 + down, 0 * down + 254], -1))


@pytest.mark.parametrize(
    "target, formats, size",
    [("desktop", ["bc7", "bc5", "bc4"], 24), ("mobile", ["astc4x4"] * 3, 24), ("gles2", ["rgba8"] * 3, 32)],
)
def test_formats_follow_use_and_target(target, formats, size):
    write_maps()
    model = write_model("a", [(0, 0), (2, 0), (0, 2)], "map_Kd color.png\nbump normals.png\nmap_Ns grey.png")
    for sources in ([model], ["color.png", "normals.png", "grey.png"]):
        found = assets(cook(*sources, "--target", target))
        textures = [found[name] for name in ("color.png", "normals.png", "grey.png")]
        assert [texture["format"] for texture in textures] == formats
        assert [texture["content"] for texture in textures] == ["color", "normal", "data"]
        assert all(texture["width"] == size and (texture["psnr"] or 99) > 30 for texture in textures)


def test_a_bump_slot_is_judged_by_its_pixels():
    write_maps()
    pack = cook(write_model("a", LEFT, "bump normals.png"), write_model("b", LEFT, "bump grey.png"))
    assert abs(exported(pack, "normals.png") - read_image("normals.png")).max() <= 2
    assert abs(exported(pack, "grey.png")[:, 2:-2] - (124, 128, 255, 255)).max() <= 1


def test_edits_reach_a_models_textures_only_by_a_rule():
    write_maps()
    model, source = write_model("a", LEFT, "map_Kd color.png"), read_image("color.png")
    assert (exported(cook(model, "--format", "rgba8", "--flip-x"), "color.png") == source).all()
    ruled = cook(model, "--format", "rgba8", "--set", "color.png:flip-x")
    assert (exported(ruled, "color.png") == source[:, ::-1]).all()
    assert assets(cook(model, "--max-size", 6))["color.png"]["width"] == 6


@pytest.mark.parametrize("shift", [0, -3])
def test_an_atlas_shows_no_background_at_any_level(shift):
    write_atlas()
    pack = cook(write_model("a", [(u, v + shift) for u, v in LEFT]), "--format", "rgba8")
    for mip in range(7):
        assert (exported(pack, "atlas.png", mip)[..., :3] == GREEN).all()


def test_a_shared_atlas_keeps_every_models_islands():
    source = write_atlas()
    left, right = write_model("a", LEFT), write_model("b", RIGHT)
    kiln("image", "atlas.png", "--islands", left, "--islands", right, "-o", "bled.png")
    pack = cook(left, right, "--format", "rgba8")
    painted = source[..., 0] == 0
    for result in (exported(pack, "atlas.png"), read_image("bled.png")):
        assert (result[painted] == source[painted]).all() and (result[..., 0] == 0).all()


def test_what_may_be_seen_whole_is_never_bled():
    source = write_atlas()
    model, tiled = write_model("a", LEFT), write_model("tiled", [(0.1, 0.1), (1.3, 0.1), (0.1, 0.2)])
    for arguments in ([tiled], [model, tiled], [model, "atlas.png"], [model, "--bleed", "never"]):
        assert (exported(cook(*arguments, "--format", "rgba8"), "atlas.png") == source).all()
    assert "[islands]" in kiln("image", "atlas.png", "--islands", tiled, "-o", "bled.png").stderr
    assert (read_image("bled.png") == source).all()
    photo = write_image("atlas.png", np.random.default_rng(1).integers(0, 256, (64, 64, 3)))
    assert (exported(cook(model, "--format", "rgba8"), "atlas.png") == read_image(photo)).all()


def test_alpha_is_classified():
    radius = np.hypot(*(np.indices((64, 64)) - 31.5))
    kinds = {"opaque": radius * 0 + 255, "mask": (24 - radius) * 128, "blend": 255 - radius * 8}
    for kind, alpha in kinds.items():
        write_image(f"art/{kind}.png", np.stack([radius, radius, radius, alpha.clip(0, 255)], -1))
    assert {name: asset["alpha"] for name, asset in assets(cook("art")).items()} == {f"{k}.png": k for k in kinds}


@pytest.mark.parametrize("extension", ["dds", "ktx2"])
def test_export_gives_what_image_writes(extension):
    write_maps()
    pack = cook("color.png")
    kiln("export", pack, "color.png", "-o", f"a.{extension}")
    kiln("image", "color.png", "-o", f"b.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()
    assert exported(pack, "color.png", 3).shape == (3, 3, 4)
    assert "no mip 5" in kiln("export", pack, "color.png", "--mip", 5, "-o", "a.png", status=None).stderr


def test_sampler_settings_are_stored_for_each_texture():
    write_maps()
    rules = ["--set", "grey.png:wrap=mirror", "--set", "grey.png:sampling=bilinear", "--anisotropy", 4]
    found = assets(cook(write_model("a", LEFT, "map_Kd -clamp on color.png\nmap_Ns grey.png"), *rules))
    keys = ("wrap_u", "wrap_v", "sampling", "anisotropy")
    assert [found["color.png"][key] for key in keys] == ["clamp", "clamp", "trilinear", 4]
    assert [found["grey.png"][key] for key in keys] == ["mirror", "mirror", "bilinear", 4]
