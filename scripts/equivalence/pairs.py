"""The pairs of kernels in a file of kernels/equivalence, or seeded mutants of their new forms.

`compare` prints the verdicts of `warplint compare`. `gpu` prints those of a GPU and
compute-sanitizer. A mutant may hang a GPU, so `--only` takes a table of verdicts, and keeps the
accepted ones. `time` prints what each pair takes beyond its parses: with open sizes, at a usual
size, and at ten and a hundred times that.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HARNESS = Path(__file__).resolve().with_name("harness.cuh")
SECTION = re.compile(r"^namespace (\w+) \{ // (\w+)\n(.*?)^\}\n(?=\n|\Z)", re.DOTALL | re.MULTILINE)
FORMS = re.compile(r"^#ifdef OLD\n(.*?)^#else\n(.*?)^#endif\n", re.DOTALL | re.MULTILINE)
SWAPS = {
    " < ": (" <= ", " != "), " <= ": (" < ",), " > ": (" >= ", " < "), " >= ": (" > ", " == "),
    " == ": (" != ", " <= "), " != ": (" == ",), " && ": (" || ",), " || ": (" && ",),
    " + ": (" - ",), " - ": (" + ",), " * ": (" + ",), " / ": (" % ",), " % ": (" / ",),
    " += ": (" = ", " -= "), " ^ ": (" | ", " + "), "Idx.x": ("Idx.y",), "Idx.y": ("Idx.x",),
    "blockDim": ("gridDim",), "fmaxf": ("fminf",), "-INFINITY": ("0.0f", "-1.0f"),
    "_xor_": ("_down_",), "_down_": ("_up_", "_xor_"), "_up_": ("_down_",),
    "atomicAdd": ("atomicExch",), "atomicMin": ("atomicMax",), "return;": (";",),
    "__syncthreads()": ("", "__syncwarp()"), "__syncwarp()": ("",), "ALL": ("0xffffu",),
}  # fmt: skip
INDICES = "rows|width|r|c|i|j|k|n|t|x|y|d|lane|warp|first"
ROWS, WIDTH = (1000, 10_000, 100_000), 200


@dataclass
class Pair:
    name: str
    old: str
    new: str


def edits(text: str) -> Iterator[tuple[int, int, str]]:
    """Changes of a guard, an index, a barrier, a grid or an initial value, which all compile."""
    for old, replacements in SWAPS.items():
        for match in re.finditer(re.escape(old), text):
            yield from ((*match.span(), new) for new in replacements)
    for match in re.finditer(r"(?<![\w.])\d+(?![\w.])", text):
        number = int(match[0])
        for new in sorted({number + 1, number - 1, number * 2, number // 2} - {number, -1}):
            yield (*match.span(), str(new))
    for match in re.finditer(r"\d+\.\d+f", text):
        yield from ((*match.span(), f"({match[0]} + {step}f)") for step in (1.0, -0.01))
    for match in re.finditer(rf"(?<![\w.])({INDICES})\b(?! [-+*/]?= )", text):
        line = text.rfind("\n", 0, match.start())
        function = max(text.rfind("KERNEL", 0, line), text.rfind("void", 0, match.start()))
        scope = text[function : max(line, function)]
        # What the function's outermost lines declare before this one.
        names = set(
            re.findall(
                rf"\b({INDICES}) = ", " ".join(re.findall(r"^  int .*", scope, re.MULTILINE))
            )
        )
        if scope.startswith("KERNEL") or text.startswith("void run", function):
            names |= {"rows", "width"}
        if not text[: match.start()].endswith("++"):
            yield from ((*match.span(), name) for name in sorted(names - {match[0]}))


def mutants_of(pair: Pair) -> Iterator[Pair]:
    for number, (start, end, new) in enumerate(edits(pair.new)):
        line = pair.new[pair.new.rfind("\n", 0, start) + 1 :].split("\n")[0]
        before = pair.new[:start]
        in_launch = before.count("<<<") > before.count(">>>")
        is_fixed = line.startswith(("#define", "__global__", "void run")) and not in_launch
        is_real = new == " % " and re.search(r"\d\.\d+f|own\.", line)
        if not is_fixed and not is_real and not ("__shared__" in line and new == "0"):
            yield Pair(f"{pair.name}_{number}", pair.old, before + new + pair.new[end:])


def write(path: Path, head: str, bodies: dict[str, str], tail: str = "") -> Path:
    spaces = "".join(f"namespace {name} {{\n{body}}}\n" for name, body in bodies.items())
    path.write_text(head + spaces + tail)
    return path


def command_for(
    warplint: str, head: str, pairs: list[Pair], folder: Path, tail: str = ""
) -> list[str | Path]:
    old = write(folder / "old.cu", head, {pair.name: pair.old for pair in pairs}, tail)
    new = write(folder / "new.cu", head, {pair.name: pair.new for pair in pairs}, tail)
    options = ["--arch", "sm_90", "--code", "source", "--format", "json"]
    return [warplint, "compare", old, new, *options]


def compare(warplint: str, head: str, pairs: list[Pair], folder: Path) -> dict[str, str]:
    command = command_for(warplint, head, pairs, folder)
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    return {row["after"].split("::")[0]: row["verdict"] for row in json.loads(done.stdout)["pairs"]}


def measure(command: list[str | Path]) -> tuple[str, float, int]:
    """The verdict on one pair, the processor's seconds, and the most MiB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        verdict = json.load(process.stdout)["pairs"][0]["verdict"]
        usage = os.wait4(process.pid, 0)[2]
    return verdict, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def print_times(warplint: str, head: str, pairs: list[Pair], folder: Path) -> None:
    empty = Pair("empty", *["__global__ void kernel() {}\n"] * 2)
    _, seconds, memory = min(measure(command_for(warplint, head, [empty], folder)) for _ in "123")
    print(f"The parses take {seconds:.2f} s and {memory} MiB.")
    print("pair", "open sizes", *(f"{rows}x{WIDTH}" for rows in ROWS), sep="\t")
    for pair in pairs:
        mains = [f"int main() {{ {pair.name}::run({rows}, {WIDTH}); }}\n" for rows in ROWS]
        runs = [measure(command_for(warplint, head, [pair], folder, main)) for main in ["", *mains]]
        cells = (
            f"{found} {time - seconds:.2f} s {most - memory} MiB" for found, time, most in runs
        )
        print(pair.name, *cells, sep="\t", flush=True)


def on_gpu(head: str, pairs: list[Pair], folder: Path) -> dict[str, str]:
    bodies = {f"old_{pair.name}": pair.old for pair in pairs}
    bodies |= {f"new_{pair.name}": pair.new for pair in pairs}
    calls = "".join(
        f'if (atoi(argv[1]) <= {number}) harness::judge("{name}", old_{name}::run, new_{name}::run, argc > 2);\n'
        for number, name in enumerate(pair.name for pair in pairs)
    )  # fmt: skip
    main = f'#include "{HARNESS}"\nint main(int argc, char **argv) {{\n{calls}}}\n'
    path, program = write(folder / "pairs.cu", head, bodies, main), folder / "pairs"
    subprocess.run(["nvcc", "-w", "-std=c++17", "-arch=sm_90", "-o", program, path], check=True)
    verdicts: dict[str, str] = {}
    for tool in ("", "memcheck", "racecheck"):
        checker = ["compute-sanitizer", f"--tool={tool}", "--print-limit=0"] if tool else []
        done = 0
        while done < len(pairs):
            command = [*checker, str(program), str(done), *(["quick"] if tool else [])]
            output = subprocess.run(
                command, stdout=subprocess.PIPE, check=False, text=True, timeout=600
            ).stdout
            rows = re.findall(r"^(\w+)\t(\w+)$", output, re.MULTILINE)
            if not rows:
                raise RuntimeError(f"{command} judged no pair:\n{output[-2000:]}")
            done += len(rows)
            verdicts |= {name: found for name, found in rows if not tool}
            verdicts |= dict.fromkeys(re.findall(r"at new_(\w+)::kernel", output), "hazard")
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("compare", "gpu", "time"))
    parser.add_argument("source", type=Path)
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--mutants", type=int, help="take the first so many of a seeded order")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--names", default="", help="take the pairs whose names match this")
    parser.add_argument("--only", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    text = args.source.read_text()
    head = text[: text.index("\nnamespace " + next(SECTION.finditer(text))[1])]
    head = head.replace("pairs.cuh", str(args.source.resolve().with_name("pairs.cuh"))) + "\n"
    pairs = [
        Pair(name, FORMS.sub(r"\1", body), FORMS.sub(r"\2", body))
        for name, _, body in SECTION.findall(text)
        if re.search(args.names, name)
    ]
    if args.action == "time":
        with tempfile.TemporaryDirectory() as folder:
            return print_times(args.warplint, head, pairs, Path(folder))
    if args.mutants:
        pairs = [mutant for pair in pairs for mutant in mutants_of(pair)]
        random.Random(args.seed).shuffle(pairs)
        del pairs[args.mutants :]
    if args.only:
        accepted = re.findall(r"^(\w+)\t(?:same|reordered)$", args.only.read_text(), re.MULTILINE)
        pairs = [pair for pair in pairs if pair.name in accepted]

    def judge(part: list[Pair]) -> str:
        with tempfile.TemporaryDirectory() as folder:
            if args.action == "gpu":
                verdicts = on_gpu(head, part, Path(folder))
            else:
                verdicts = compare(args.warplint, head, part, Path(folder))
        # A mutant that compiles to the old code is not listed.
        return "".join(f"{pair.name}\t{verdicts.get(pair.name, 'unchanged')}\n" for pair in part)

    size = min(100, -(-len(pairs) // args.jobs))
    with ThreadPoolExecutor(args.jobs) as pool:
        for rows in pool.map(judge, (pairs[at : at + size] for at in range(0, len(pairs), size))):
            print(rows, end="", flush=True)


if __name__ == "__main__":
    main()
