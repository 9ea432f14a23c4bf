"""Builds the wheel from a checkout, which takes a JDK.

MUTARANK_WHEEL=tables builds the slim one, and MUTARANK_PLATFORM one for another machine.
"""

import os
import runpy
import shutil
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent
JARS = runpy.run_path(str(HERE / "jars.py"))
WHEEL = os.environ.get("MUTARANK_WHEEL", "full")
if WHEEL not in ("full", "tables"):
    raise SystemExit(f"error: there is no wheel {WHEEL!r}; use full or tables")
TABLES_ONLY = WHEEL == "tables"
PLATFORM = JARS["platform_named"](os.environ.get("MUTARANK_PLATFORM"))
POM = ElementTree.parse(HERE.parent / "pom.xml")


class BuildWithJars(build_py):  # type: ignore[misc]
    def run(self) -> None:
        shutil.rmtree(Path(self.build_lib, "mutarank"), ignore_errors=True)
        super().run()
        if not self.editable_mode:
            JARS["install"](Path(self.build_lib, "mutarank", "engine"), PLATFORM, TABLES_ONLY)


setup(
    name="mutarank-tables" if TABLES_ONLY else "mutarank",
    version=POM.findtext("{*}version"),
    description=POM.findtext("{*}description"),
    license="Apache-2.0",
    python_requires=">=3.10",
    install_requires=["numpy", "pandas>=1.5"],
    package_dir={"": "src"},
    packages=["mutarank"],
    package_data={"mutarank": ["py.typed"]},
    entry_points={"console_scripts": ["mutarank = mutarank.__main__:main"]},
    cmdclass={"build_py": BuildWithJars},
    options={"bdist_wheel": {"plat_name": PLATFORM.wheel_tag}},
)
