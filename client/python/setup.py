"""Puts the C library into the package.

It is built from the checkout, unless the variable TICKWIRE_LIBRARY names one that is built already.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext
from wheel.bdist_wheel import bdist_wheel

CHECKOUT = Path(__file__).resolve().parents[2]
LIBRARY = {"win32": "tickwire.dll", "darwin": "libtickwire.dylib"}.get(
    sys.platform, "libtickwire.so"
)


def build_library(folder: Path) -> Path:
    if not (CHECKOUT / "client/c").is_dir():
        sys.exit("error: install from client/python in a whole checkout, or set TICKWIRE_LIBRARY")
    if shutil.which("cmake") is None:
        sys.exit("error: building the C library needs CMake; see scripts/packages.txt")
    options = [
        "-DTICKWIRE_BUILD_SERVER=OFF",
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_UNITY_BUILD=ON",
        "-DCMAKE_UNITY_BUILD_BATCH_SIZE=40",
    ]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(min(os.cpu_count() or 1, 4))
    subprocess.run(["cmake", "-S", CHECKOUT, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "tickwire_c", "-j", jobs], check=True)
    return folder / ("bin" if sys.platform == "win32" else "lib") / LIBRARY


class WithLibrary(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class AddLibrary(build_ext):
    def run(self) -> None:
        given = os.environ.get("TICKWIRE_LIBRARY")
        if given and not Path(given).is_file():
            sys.exit(f"error: TICKWIRE_LIBRARY: {given} is no file; give its whole path")
        source = Path(given) if given else build_library(Path(self.build_temp))
        editable = getattr(self, "editable_mode", False)
        package = Path("src" if editable else self.build_lib, "tickwire")
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, package / LIBRARY)


class WheelForAnyPython(bdist_wheel):
    """The library is for one platform, but uses nothing of Python's."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(distclass=WithLibrary, cmdclass={"build_ext": AddLibrary, "bdist_wheel": WheelForAnyPython})
