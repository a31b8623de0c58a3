"""Builds the host idioms with nvcc and a stand-in runtime, and holds warplint against their runs.

Usage: idioms.py WARPLINT NVCC
"""

import json
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "idioms"
ARGUMENTS = "4096 -n 0x20 --size=12,34 extra -vt 2.5 --mode fast"
FLAGS = ["-std=c++17", "-arch=sm_90", "-O1", "-w", "-I", str(FOLDER)]
if platform.machine() == "x86_64" and "avx2" in Path("/proc/cpuinfo").read_text():
    FLAGS += ["-Xcompiler", "-mavx2"]

# The grid, the block, the number and the pointer's offset; None for what is unknown.
Values = tuple[int | None, ...]


def line_of(symbol: str) -> int:
    return int(re.findall(r"^_Z1kILi(\d+)E", symbol)[0])


def made_by(program: Path, idioms: int) -> dict[int, set[Values]]:
    made: dict[int, set[Values]] = {}
    for number in range(idioms):
        run = [str(program), *shlex.split(ARGUMENTS)]
        output = subprocess.check_output(run, input=bytes([number])).decode()
        launches = [line.split()[1:] for line in output.splitlines() if line.startswith("launch ")]
        assert launches, f"idiom {number} of {program.name} launches nothing"
        for symbol, *values in launches:
            made.setdefault(line_of(symbol), set()).add(tuple(map(int, values)))
    return made


def value_of(fields: list[dict[str, Any]]) -> int | None:
    return int(fields[0]["value"]) % 2**64 if fields and fields[0]["kind"] != "identity" else None


def listed_by(warplint: str, source: Path, options: list[str]) -> dict[int, set[Values]]:
    command = [warplint, str(source), "--no-cache", "--code=source", "--format=json", *options]
    report = json.loads(subprocess.check_output([*command, "--", *FLAGS], stderr=subprocess.PIPE))
    listed: dict[int, set[Values]] = {}
    for launch in report["launches"]:
        arguments = map(value_of, launch.get("arguments", [[], []]))
        line = line_of(report["kernels"][launch["kernel"]]["symbol"])
        listed.setdefault(line, set()).add((*launch["grid"], *launch["block"], *arguments))
    return listed


def allows(listed: Values, made: Values) -> bool:
    return all(ours in (None, theirs) for ours, theirs in zip(listed, made, strict=True))


def fault_of(text: str, made: set[Values], listed: set[Values], has_argv: bool) -> str:
    if not all(any(allows(ours, theirs) for ours in listed) for theirs in made):
        return "wrong"
    if not has_argv or "AMONG(" in text:
        return ""
    if not all(any(allows(ours, theirs) for theirs in made) for ours in listed):
        return "never made"
    return "not known" if "KNOWN(" in text and listed != made else ""


def main(warplint: str, nvcc: str) -> None:
    faults = count = known = sites = 0
    with tempfile.TemporaryDirectory() as temporary:
        runtime = Path(temporary) / "runtime.o"
        subprocess.run([nvcc, "-c", FOLDER / "runtime.cpp", "-o", runtime, "-w"], check=True)
        for file in sorted(FOLDER.glob("*.cu")):
            text = file.read_text()
            idioms = re.findall(r"^IDIOM\((\w+)\)", text, re.MULTILINE)
            cases = "".join(f"case {i}: {it}(argc, argv); break;\n" for i, it in enumerate(idioms))
            source = Path(temporary) / file.name
            source.write_text(
                f"{text}int main(int argc, char **argv) {{ switch (getchar()) {{\n{cases}}} }}\n"
            )
            program = source.with_suffix("")
            build = [nvcc, *FLAGS, "--cudart=none", "-cudadevrt=none", "--no-device-link"]
            subprocess.run([*build, source, runtime, "-o", program], check=True)
            made = made_by(program, len(idioms))
            count, sites = count + len(idioms), sites + len(made)
            for options in (["--argv", ARGUMENTS], []):
                listed = listed_by(warplint, source, options)
                for line, values in sorted(made.items()):
                    code = text.splitlines()[line - 1]
                    known += bool(options) and listed[line] == values
                    if fault := fault_of(code, values, listed[line], bool(options)):
                        faults += 1
                        print(f"{file.name}:{line}: {fault}{'' if options else ' without --argv'}")
                        print(f"  {code}\n  made {values}\n  listed {listed[line]}")
    print(f"{count} idioms, {known} of {sites} launches known in full, {faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
