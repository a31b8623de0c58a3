"""Copies the licences of packages out of a conda environment, each into a folder of its name.

usage: licences.py PREFIX FOLDER PACKAGE...
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]


def installed_packages(prefix: Path) -> dict[str, Package]:
    packages = (json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json")))
    return {package["name"]: package for package in packages}


def licences_of(package: Package) -> Path:
    return Path(package["extracted_package_dir"]) / "info/licenses"


def copy_licences(package: Package, prefix: Path, target: Path) -> None:
    if licences_of(package).is_dir():
        shutil.copytree(licences_of(package), target)
    for name in package["files"]:
        if name.startswith("share/licenses/"):
            target.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / name, target)
    if not target.exists():
        sys.exit(f"the package {package['name']} has no licence text")


if __name__ == "__main__":
    environment, folder = map(Path, sys.argv[1:3])
    for wanted in sys.argv[3:]:
        copy_licences(installed_packages(environment)[wanted], environment, folder / wanted)
