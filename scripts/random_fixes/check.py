"""Generates kernels with traps for `--fix`, fixes them, and runs them before and after.

check.py fix FOLDER --seed 1 --kernels 1000   needs warplint, but no GPU
check.py cpu FOLDER                           needs a C++ compiler
check.py gpu FOLDER                           needs nvcc, compute-sanitizer and a GPU
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from case import CONFIGURATIONS, Case, program_of
from crossed import crossed_case
from lanes import lane_case
from scalars import scalar_case
from tiles import tile_case

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSIONS = ("before", "after")
KERNELS_PER_PROGRAM = 8
PROGRAMS_PER_BUILD = 8
SHARE_OF_TRAPS = 0.3


def generate(seed: int, count: int) -> list[Case]:
    random = Random(seed)
    families = [tile_case, tile_case, crossed_case, scalar_case] + [lane_case] * 6
    return [
        random.choice(families)(f"k{number}_", random, random.random() < SHARE_OF_TRAPS)
        for number in range(count)
    ]


def fix_program(source: Path, warplint: str) -> list[tuple[str, str]]:
    """Returns the kernel and the kind of each fix that was applied."""
    flags = ["-std=c++17", "-nocudainc", "-include", str(ROOT / "tests/lit/Inputs/tiny_cuda.cuh")]
    flags += ["-include", str(HERE / "lint.cuh"), "--cuda-gpu-arch=sm_90"]
    flags += ["-include", str(ROOT / "tests/lit/Inputs/tiny_warp.cuh")]
    text = source.read_text()
    builds = ["plain", "known"] if text.count("SHIFT") > 2 else ["plain"]
    database = source.with_suffix(".json")
    entry = {"directory": str(source.parent), "file": str(source)}
    commands = [["clang++", *flags, *CONFIGURATIONS[it], "-c", str(source)] for it in builds]
    database.write_text(json.dumps([{**entry, "arguments": it} for it in commands]))
    command = [warplint, "check", "-p", str(database), "--fix", "--no-cache"]
    command += ["--code", "source", "--compiler", "nvcc", "--min-fix-gain", "0"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"{source}: {result.stderr}")
    changed = zip(cases_in(text), cases_in(source.read_text()), strict=True)
    return [(name, kind) for old, new in changed for name, kind in kinds_of_change(old, new)]


def cases_in(program: str) -> list[str]:
    return re.split(r"\n// (?=k\d+_: )", program.split("\nint main()")[0])[1:]


def kinds_of_change(old: str, new: str) -> list[tuple[str, str]]:
    signs = {
        "pad": r"__shared__.*",
        "swizzle": r"\^",
        "stride": r"In each turn",
        "swap": r"int row = blockIdx.y",
        "turn": r"Neighbouring lanes differ",
        "merge": r"\.items\[",
        "rows": r"share each",
        "tile": r"Tile\[",
        "records": r"flat words",
        "atomics": r"one atomic",
    }
    name = re.findall(r"k\d+_", old)[0]
    return [
        (name, kind) for kind, it in signs.items() if re.findall(it, old) != re.findall(it, new)
    ]


def fix(folder: Path, cases: list[Case], warplint: str) -> bool:
    sources = []
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".clang-format").write_text("DisableFormat: true\n")
    for first in range(0, len(cases), KERNELS_PER_PROGRAM):
        for version in VERSIONS:
            source = folder / version / f"p{first // KERNELS_PER_PROGRAM}.cu"
            source.parent.mkdir(parents=True, exist_ok=True)
            source.write_text(program_of(cases[first : first + KERNELS_PER_PROGRAM]))
        sources.append(source)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        applied = [
            it for some in pool.map(lambda it: fix_program(it, warplint), sources) for it in some
        ]
    fixed = {name for name, _ in applied}
    (folder / "fixed.json").write_text(json.dumps(sorted(fixed)))

    sprung = [(it, kind) for it in cases for kind in it.broken_by if (it.name, kind) in applied]
    for case, kind in sprung:
        print(f"{case.name} ({case.trait}) was broken by: {kind}")
    missed = Counter(it.trait for it in cases if not it.broken_by and it.name not in fixed)
    print(
        f"{len(fixed)} of {len(cases)} kernels fixed:",
        dict(Counter(sorted(it for _, it in applied))),
    )
    print(f"{sum(bool(it.broken_by) for it in cases)} have a trap, {len(sprung)} sprung")
    print(f"{missed.total()} without a trap were left:", dict(missed))
    return not sprung


def write_bundle(path: Path, programs: list[Path], on_cpu: bool) -> None:
    """One program that runs both versions of each of `programs`, each in a namespace."""
    lines = [f'#include "{HERE / "host.cuh"}"'] * on_cpu + [f'#include "{HERE / "harness.cuh"}"']
    calls = []
    for version in VERSIONS:
        for program in programs:
            text = (program.parents[1] / version / program.name).read_text()
            # A fix may change the text of a macro.
            text += "".join(f"#undef {it}\n" for it in re.findall(r"#define (\w+k\d+_)", text))
            if on_cpu:
                text = re.sub(r"(\w+(?:<\d+>)?)<<<(.*?)>>>", r"LAUNCH(\1)(\2)", text)
                text = text.replace("extern __shared__ float dynamic[];", "")
            lines += [f"namespace {version}_{program.stem} {{", text, "}"]
            calls.append(f"  {version}_{program.stem}::main();")
    path.write_text("\n".join([*lines, "int main() {", *calls, "}", ""]))


def run_bundle(source: Path, configuration: str, on_cpu: bool) -> set[str]:
    """The kernels whose two versions ran without an error, and gave the same bytes."""
    program = source.with_suffix(f".{configuration}")
    compiler = [os.environ.get("CXX", "c++"), "-x", "c++", "-fsanitize=alignment"]
    compiler += ["-fsanitize-undefined-trap-on-error"]
    if not on_cpu:
        compiler = ["nvcc", f"-arch={os.environ.get('ARCH', 'sm_90')}"]
    flags = ["-std=c++17", "-w", *CONFIGURATIONS[configuration]]
    subprocess.run([*compiler, *flags, source, "-o", program], check=True)
    lines = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout
    for tool in [] if on_cpu else ["memcheck", "racecheck"]:
        sanitizer = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1", str(program)]
        result = subprocess.run(sanitizer, capture_output=True, text=True, check=False)
        print(f"{program.name}: {tool}: {result.stdout.splitlines()[-1].strip('= ')}", flush=True)
        if result.returncode != 0:
            program.with_name(f"{program.name}.{tool}").write_text(result.stdout + result.stderr)
            return set()
    counts = Counter(lines.splitlines())
    return {line.split()[0] for line, count in counts.items() if count == 2 and line.endswith(" 0")}


def run(folder: Path, on_cpu: bool) -> bool:
    programs = sorted((folder / "before").glob("*.cu"))
    bundles: list[Path] = []
    for first in range(0, len(programs), PROGRAMS_PER_BUILD):
        bundles.append(folder / f"bundle{len(bundles)}.cu")
        write_bundle(bundles[-1], programs[first : first + PROGRAMS_PER_BUILD], on_cpu)
    same: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            pool.submit(run_bundle, it, build, on_cpu) for it in bundles for build in CONFIGURATIONS
        ]
        for one in runs:
            same.update(one.result())
    fixed = json.loads((folder / "fixed.json").read_text())
    differing = [name for name in fixed if same[name] != len(CONFIGURATIONS)]
    print(f"{len(fixed) - len(differing)} of {len(fixed)} fixed kernels are the same in each build")
    if differing:
        print("not so:", *differing)
    return bool(fixed) and not differing


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("step", choices=["fix", "cpu", "gpu"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=1000)
    parser.add_argument("--warplint", default=str(ROOT / "build/bin/warplint"))
    options = parser.parse_args()
    folder = options.folder.resolve()
    if options.step == "fix":
        return fix(folder, generate(options.seed, options.kernels), options.warplint)
    return run(folder, options.step == "cpu")


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
