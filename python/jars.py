"""Puts the launcher and the jars into a wheel, with one platform's native libraries."""

import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

ROOT = Path(__file__).resolve().parent.parent
NATIVE = re.compile(r"\.(a|so|dll|dylib|jnilib|pdb)([._][\w.]*)?$")


class Platform(NamedTuple):
    """`name` is as in release/build, and `header` matches the start of its native libraries."""

    name: str
    machine: str
    wheel_tag: str
    header: bytes


PLATFORMS = [
    Platform("linux-x86_64", "Linux x86_64", "manylinux_2_28_x86_64", rb"\x7fELF.{14}\x3e\0"),
    Platform("linux-aarch64", "Linux aarch64", "manylinux_2_28_aarch64", rb"\x7fELF.{14}\xb7\0"),
    Platform(
        "osx-aarch64",
        "Darwin arm64",
        "macosx_14_0_arm64",
        rb"\xcf\xfa\xed\xfe\x0c.{7}[\x06\x08]|\xca\xfe\xba\xbe",
    ),
]


def platform_named(name: str | None) -> Platform:
    """Without a name, that of this machine."""
    wanted = name or f"{platform.system()} {platform.machine()}"
    for one in PLATFORMS:
        if wanted in (one.name, one.machine):
            return one
    known = ", ".join(one.name for one in PLATFORMS)
    raise SystemExit(f"error: there is no wheel for {wanted}; use one of {known}, or WSL")


def install(home: Path, target: Platform, tables_only: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([ROOT / "release/assemble", folder, target.name], check=True)
        for part in ("bin", "lib"):
            shutil.copytree(Path(folder, part), home / part)
        for part in ("LICENSE", "THIRD-PARTY.txt"):
            shutil.copy(Path(folder, part), home)
    if tables_only:
        keep_tables_only(home / "lib")
    for jar in list(home.rglob("*.jar")):
        if not jar.name.startswith("pytorch-native"):  # It is for one platform already.
            repack(jar, target)


def keep_tables_only(lib: Path) -> None:
    """The list comes from app/pom.xml."""
    listed = (ROOT / "app/target/classpath-tables").read_text().split(":")
    kept = {Path(jar).name for jar in listed}
    shutil.rmtree(lib / "relations")
    for jar in lib.glob("*.jar"):
        if jar.name not in kept and not jar.name.startswith("mutarank-"):
            jar.unlink()


def repack(jar: Path, target: Platform) -> None:
    """Drops other platforms' libraries. The rest is stored, as the wheel then packs it tighter."""
    with ZipFile(jar) as old, ZipFile(jar.with_suffix(".new"), "w") as new:
        for entry in old.infolist():
            if not is_foreign(old, entry, target):
                new.writestr(ZipInfo(entry.filename, entry.date_time), old.read(entry))
    jar.with_suffix(".new").replace(jar)


def is_foreign(jar: ZipFile, entry: ZipInfo, target: Platform) -> bool:
    if not NATIVE.search(entry.filename):
        return False
    with jar.open(entry) as content:
        return not re.match(target.header, content.read(20), re.DOTALL)
