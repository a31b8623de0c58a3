"""Readies a standalone installation for others: plain files, no symbols, and every licence.

usage: finish_tree.py TREE PREFIX

PREFIX is the conda environment that TREE was built in. Fails if TREE needs a glibc newer than 2.28.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from licences import copy_licences, installed_packages, licences_of

NEWEST_GLIBC = (2, 28)
# The packages whose code is compiled into our own files. Those of shared libraries are looked up.
COMPILED_IN = {"llvmdev", "clangdev", "libstdcxx", "cli11", "tomlplusplus", "nlohmann_json"}


def dynamic_section(file: Path, prefix: Path) -> str:
    command = [str(prefix / "bin/llvm-objdump"), "--private-headers", str(file)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def libraries_in(folder: Path) -> list[Path]:
    return sorted(set(folder.glob("lib*.so*")) - set(folder.glob("libwarplint*")))


def flatten(folder: Path, prefix: Path) -> None:
    """Leaves each library once, under the name that programs ask for: a wheel holds no links."""
    for library in libraries_in(folder):
        if library.is_symlink():
            library.unlink()
    for library in libraries_in(folder):
        subprocess.run([prefix / "bin/llvm-strip", library], check=True)
        (name,) = re.findall(r"SONAME\s+(\S+)", dynamic_section(library, prefix))
        library.rename(folder / name)


def check_glibc(tree: Path, prefix: Path) -> None:
    for file in [*tree.glob("bin/*"), *tree.glob("lib/**/*.so*")]:
        for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", dynamic_section(file, prefix)):
            if (int(major), int(minor)) > NEWEST_GLIBC:
                sys.exit(f"{file} needs glibc {major}.{minor}")


def main() -> None:
    tree, prefix = map(Path, sys.argv[1:])
    libraries = tree / "lib/warplint"
    flatten(libraries, prefix)
    check_glibc(tree, prefix)
    folder = tree / "share/doc/warplint/licences"
    folder.mkdir()
    lines = [
        "warplint comes with code of these packages, as conda-forge built them. Each package's",
        "recipe there names its source. The shared libraries in lib/warplint may be replaced.",
        "",
    ]
    packages = installed_packages(prefix)
    files = {f"lib/{library.name}" for library in libraries_in(libraries)}
    for name, package in packages.items():
        if name in COMPILED_IN or files.intersection(package["files"]):
            copy_licences(package, prefix, folder / name)
            lines.append(f"{name} {package['version']}: {package['license']}")
    # The LGPL and GCC's exception only amend this text, and their packages leave it out.
    shutil.copy(licences_of(packages["ld_impl_linux-64"]) / "COPYING3", folder / "GPL-3.0")
    (folder / "README").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
