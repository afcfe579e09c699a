"""After each of many random edits, a cached build must equal a clean one: the pack, the messages and the status."""

import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from cached_builds import keeping_size_and_time, let_stamps_settle, material, md5_mesh, obj_text, picture
from programs import kiln, write

# Few names in few folders, so that files often shadow each other, come back, and are shared.
NAMES = ["a", "b", "c"]
FOLDERS = ["art", "art/props", "art/textures", "library", "base/textures"]
SETTINGS = [[], ["--no-mips"], ["--set", "props/**:scale=2"], ["--set", "a.*:format=rgba8"], ["--compress"]]


class Project:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.top = Path("checkout").resolve()
        self.settings = []
        for folder in FOLDERS:
            (self.top / folder).mkdir(parents=True)
        for edit in [self.add_image, self.add_obj, self.add_library, self.add_md5, self.add_script] * 4:
            edit()

    def pick(self, *choices):
        return self.random.choice(choices)

    def path(self, folders, *extensions):
        return self.top / self.pick(*folders) / (self.pick(*NAMES) + self.pick(*extensions))

    def any_file(self, pattern="*.*"):
        return self.pick(*sorted(self.top.rglob(pattern)) or [None])

    def script_text(self):
        names = self.random.sample(NAMES, 2)
        return "\n" * self.pick(0, 1) + "".join(material(f"skin_{n}", f"textures/{self.pick(*NAMES)}") for n in names)

    def add_image(self):
        picture(self.path(FOLDERS, ".tga", ".png"), self.random.randrange(6) * 40)

    def add_obj(self):
        text = obj_text(f"{self.pick(*NAMES)}.mtl", self.pick(1, 2, 3), self.pick(0.25, 0.75))
        write(self.path(FOLDERS[:2], ".obj"), text)

    def add_library(self):
        image = self.pick("", "../", "textures/", "C:\\maps\\") + self.pick(*NAMES, "A") + self.pick(".tga", ".png")
        write(self.path([*FOLDERS[:2], "library"], ".mtl"), f"newmtl m\n{self.pick('map_Kd', 'bump')} {image}\n")

    def add_md5(self):
        md5_mesh(self.path(["base/models"], ".md5mesh"), f"skin_{self.pick(*NAMES)}", self.pick(1, 2))

    def add_script(self):
        write(self.path(["base/materials"], ".mtr"), self.script_text())

    def add_definition(self):
        names = self.random.sample(NAMES, self.pick(1, 2))
        text = "".join(f"model {name} {{\n  mesh models/{self.pick(*NAMES)}.md5mesh\n}}\n" for name in names)
        write(self.top / "base/def/all.def", text)

    def add_archive(self):
        with zipfile.ZipFile(self.top / f"base/pak{self.pick(0, 1)}.pk4", "w") as archive:
            archive.writestr(f"materials/{self.pick(*NAMES)}.mtr", self.script_text())
            archive.write(picture("scratch.tga", self.random.randrange(256)), f"textures/{self.pick(*NAMES)}.tga")

    def edit_unnoticeably(self):
        def change_a_pixel():
            data = bytearray(path.read_bytes())
            data[20:21] = [self.random.randrange(256)]
            path.write_bytes(data)

        if (path := self.any_file("*.tga")) and path.stat().st_size > 20:
            keeping_size_and_time(path, change_a_pixel)

    def delete(self):
        self.any_file().unlink()

    def rename(self):
        path = self.any_file()
        folders = FOLDERS if path.suffix in (".tga", ".png", ".mtl") else [path.parent]
        path.replace(self.path(folders, path.suffix))

    def cut_short(self):
        path = self.any_file()
        os.truncate(path, path.stat().st_size // 2)

    def touch(self):
        os.utime(self.any_file())

    def change_settings(self):
        self.settings = self.pick(*SETTINGS)

    def move_checkout(self):
        target = Path(self.pick("", "far/", "far/down/") + f"copy{self.random.randrange(10**6)}").resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        self.top = Path(shutil.move(self.top, target))

    def edit(self):
        adding = [self.add_image, self.add_obj, self.add_library, self.add_script]
        common = [*adding, self.delete, self.rename, self.edit_unnoticeably]
        rare = [self.add_md5, self.add_definition, self.add_archive, self.cut_short, self.touch]
        edit = self.pick(*common, *common, *rare, self.change_settings, self.move_checkout)
        edit()
        return edit.__name__

    def cook(self, pack, *flags):
        arguments = ["art", "base", "--root", "library", "--keep-going", "--json", *self.settings, *flags]
        result = json.loads(kiln("cook", *arguments, "-o", pack, cwd=self.top, status=None).stdout)
        statuses = [asset.pop("status") for asset in result["assets"]]
        result.update(failed=[status == "failed" for status in statuses], outputs=len(result["outputs"]))
        return result, statuses.count("cached") / len(statuses)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_incremental_builds_equal_clean_ones(seed, tmp_path):
    project = Project(seed)
    cached_shares = []
    for step in range(80):
        edit = project.edit()
        if step % 4 == 0:
            let_stamps_settle()
        result, cached_share = project.cook(tmp_path / "out.kpak")
        clean, _ = project.cook(tmp_path / "clean.kpak", "--no-cache")
        assert result == clean, f"after step {step}, {edit}"
        assert Path("out.kpak").read_bytes() == Path("clean.kpak").read_bytes(), f"after step {step}, {edit}"
        cached_shares.append(cached_share)
    assert sum(cached_shares) / len(cached_shares) > 0.6
