"""Measures freshly generated kernels on this machine's GPU, and holds warplint against the counts."""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from generate import generate
from program import source_of

ROOT = Path(__file__).resolve().parents[2]
KERNELS_PER_PROGRAM = 100
RECORDERS_AT_ONCE = 8
SHARES = {"plain": 0.5, "literal": 0.17, "banks": 0.33}
SHARED_COUNTERS = [f"--counter=shared_{op}_wavefronts" for op in ("load", "store")]


def write_programs(folder: Path, seed: int, kernels: int) -> list[Path]:
    sources = []
    for style, share in SHARES.items():
        for number in range(max(1, round(kernels * share / KERNELS_PER_PROGRAM))):
            sources.append(folder / f"{style}{seed}_{number}.cu")
            generated = generate(seed * 1000 + number, KERNELS_PER_PROGRAM, style, most_blocks=24)
            sources[-1].write_text(source_of(generated))
    return sources


def record(sources: list[Path], nvcc: str, recorder: str) -> None:
    def build(source: Path) -> None:
        flags = ["-w", "-O3", "-lineinfo", "-arch=native"]
        subprocess.run([nvcc, *flags, source, "-o", source.with_suffix("")], check=True)

    def measure(source: Path, options: list[str]) -> None:
        program = source.with_suffix("")
        subprocess.run([recorder, *options, "-o", f"{program}.jsonl", "--", program], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, sources))
    with ThreadPoolExecutor(RECORDERS_AT_ONCE) as pool:
        list(
            pool.map(lambda it: measure(it, []), [it for it in sources if style_of(it) != "banks"])
        )
    # The hardware's counters need the GPU alone.
    for source in sources:
        if style_of(source) == "banks":
            measure(source, ["--counters-only", *SHARED_COUNTERS])


def style_of(source: Path) -> str:
    return next(name for name in SHARES if source.name.startswith(name))


def kernels_of(source: Path, warplint: str) -> list[dict[str, Any]]:
    """As `warplint verify` reports them."""
    recording = str(source.with_suffix(".jsonl"))
    command = [warplint, "verify", str(source), "--recording", recording, "--format", "json"]
    result = subprocess.run([*command, "--code", "machine"], capture_output=True, check=False)
    source.with_suffix(".json").write_bytes(result.stdout)
    if result.returncode not in (0, 1):
        sys.exit(f"{source}: {result.stderr.decode(errors='replace')}")
    return list(json.loads(result.stdout)["kernels"])


def verify(sources: list[Path], warplint: str) -> bool:
    """Prints each contradiction and a summary. Returns whether there was none."""
    verdicts: dict[str, Counter[str]] = {style: Counter() for style in SHARES}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(pool.map(lambda source: kernels_of(source, warplint), sources))
    for source, kernels in zip(sources, reports, strict=True):
        style = style_of(source)
        for kernel in kernels:
            verdicts[style]["kernels"] += 1
            for row in kernel["counters" if style == "banks" else "lines"]:
                # With one access in a kernel, nothing excuses a counter that differs.
                if (
                    style == "banks"
                    and row["certainty"] == "exact"
                    and row["verdict"] != "confirmed"
                ):
                    row["verdict"] = "contradicted"
                verdicts[style][f"{row['certainty']} and {row['verdict']}"] += 1
                if row["verdict"] == "contradicted":
                    print(f"{source}:{row.get('line')}: {kernel['name']}: {json.dumps(row)}")
    for style, counts in verdicts.items():
        print(f"{style}: " + ", ".join(f"{number} {name}" for name, number in counts.most_common()))
    return all(
        counts["exact and confirmed"] and not counts["exact and contradicted"]
        for counts in verdicts.values()
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="check-gpu", description=__doc__)
    parser.add_argument("--kernels", type=int, default=3000, help="how many (default 3000)")
    parser.add_argument("--seed", type=int, default=1, help="each gives other kernels")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "check-gpu")
    parser.add_argument("--only", choices=["record", "verify"], help="for a GPU without LLVM")
    parser.add_argument("--nvcc", default="nvcc")
    parser.add_argument("--warplint", default=str(ROOT / "build" / "bin" / "warplint"))
    parser.add_argument("--recorder", default=str(ROOT / "build" / "bin" / "warplint-record"))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    sources = write_programs(options.folder.resolve(), options.seed, options.kernels)
    try:
        if options.only != "verify":
            record(sources, options.nvcc, options.recorder)
        return 0 if options.only == "record" or verify(sources, options.warplint) else 1
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"check-gpu: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
