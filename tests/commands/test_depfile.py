"""Real Make and Ninja, reading kiln's depfile."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from cached_builds import clean_pack, let_stamps_settle, model, picture
from programs import BIN, assets, kiln, write

ART = "my art #1 $5"
PACK = "out $dir/the #pack.kpak"


class Tool:
    def __init__(self, name, source=ART, pack=PACK):
        self.name, self.source, self.pack = name.split()[0], source, pack
        words = [str(BIN / "kiln"), "cook", source, "-o", pack, "--depfile", "pack.d"]
        command = "echo kiln''-ran && " + shlex.join(words).replace("$", "$$")
        target = pack.replace("$", "$$")
        if name == "make":
            target = target.replace(" ", "\\ ").replace("#", "\\#")
            write("Makefile", f"{target}: Makefile\n\t{command}\n-include pack.d\n")
        else:
            rule = f"rule cook\n  command = {command}\n  depfile = pack.d\n" + "  deps = gcc\n" * name.endswith("gcc")
            write("build.ninja", f"{rule}build {target.replace(' ', '$ ')}: cook\n")

    def runs_kiln(self):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
        done = subprocess.run([self.name], capture_output=True, text=True, env=environment)
        assert done.returncode == 0, done.stdout + done.stderr
        let_stamps_settle()
        return "kiln-ran" in done.stdout

    def check_runs_once(self):
        assert self.runs_kiln()
        assert not self.runs_kiln()
        clean = Path(os.environ["XDG_CACHE_HOME"], "clean.kpak")
        kiln("cook", self.source, "--no-cache", "-o", clean)
        assert Path(self.pack).read_bytes() == clean.read_bytes()


TOOLS = ["make", "ninja", "ninja with deps = gcc"]


@pytest.mark.parametrize("name", TOOLS)
def test_each_change_runs_kiln_once(name):
    model(f"{ART}/a b.obj", "skin $1.tga")
    model(f"{ART}/sub #2/c:d.obj", "late.tga")
    picture(f"{ART}/skin $1.tga", 1)
    tool = Tool(name)
    tool.check_runs_once()

    picture(f"{ART}/skin $1.tga", 2)
    tool.check_runs_once()

    inode = os.stat(PACK).st_ino
    os.utime(f"{ART}/a b.mtl")
    tool.check_runs_once()
    assert os.stat(PACK).st_ino == inode

    picture(f"{ART}/sub #2/late.tga", 3)
    tool.check_runs_once()
    assert "sub #2/late.tga" in assets(PACK)

    for path in [*Path(ART, "sub #2").iterdir()]:
        path.unlink()
    Path(ART, "sub #2").rmdir()
    tool.check_runs_once()
    assert sorted(assets(PACK)) == ["a b.obj", "skin $1.tga"]


@pytest.mark.parametrize("name", TOOLS)
def test_everything_in_one_folder(name):
    model("a.obj", "a.tga")
    picture("a.tga", 1)
    tool = Tool(name, "a.obj", "a.kpak")
    tool.check_runs_once()
    picture("a.tga", 2)
    tool.check_runs_once()


@pytest.mark.parametrize("name", TOOLS)
def test_a_name_that_cannot_be_spelled_never_hides_an_edit(name):
    picture("art/50% = half; $(error no).tga", 1)
    tool = Tool(name, "art", "a.kpak")
    assert tool.runs_kiln()
    picture("art/50% = half; $(error no).tga", 2)
    assert tool.runs_kiln() and Path("a.kpak").read_bytes() == clean_pack("art")
    assert "depfile-name" in kiln("cook", "art", "-o", "a.kpak", "--depfile", "a.d").stderr


def test_a_failed_run_touches_neither_pack_nor_depfile():
    picture("art/a.tga", 1)
    kiln("cook", "art", "-o", "a.kpak", "--depfile", "a.d")
    assert Path("a.d").read_text() == "a.kpak: \\\n  art \\\n  art/a.tga\nart:\nart/a.tga:\n"
    before = [os.stat(path).st_mtime_ns for path in ("a.kpak", "a.d")]
    write("art/b.tga", "broken")
    kiln("cook", "art", "-o", "a.kpak", "--depfile", "a.d", status=1)
    assert [os.stat(path).st_mtime_ns for path in ("a.kpak", "a.d")] == before
