"""machine_against_brute_force.py WARPLINT FOLDER SEED COUNT ARCH

Holds the counts from random kernels' machine code against count.py, kernel by kernel, as a compiler
moves accesses between lines. The lanes must always agree. count.py lets parted lanes meet at once
and the GPU need not, so the other figures must agree where the requests do, as nine in ten must.
That holds for the estimates too, and three totals in four must be exact.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from count import count
from generate import generate
from program import source_of

FIGURES = {"global": ("sectors", "ideal_sectors", "lines"), "shared": ("wavefronts",)}


def counted(kernels):
    sums = defaultdict(Counter)
    for kernel in kernels:
        for requests in count(kernel).values():
            for request in requests:
                if "lines" in request or "ideal_wavefronts" in request:
                    sums[kernel.name, "global" if "lines" in request else "shared"].update(request)
    return sums


def predicted(warplint, path, arch):
    """The sums, whether each that is not exact is whole, and the keys of those with atomics."""
    command = [
        warplint,
        path,
        "--no-cache",
        "--format",
        "json",
        "--code",
        "machine",
        "--arch",
        arch,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    report = json.loads(result.stdout)
    sums, inexact, atomic = defaultdict(Counter), {}, set()
    for access in report["accesses"]:
        if access["space"] in FIGURES:
            kernel = report["kernels"][report["launches"][access["launch"]]["kernel"]]
            sums[kernel["name"], access["space"]].update(access.get("totals", {}))
            if access["certainty"] != "exact":
                key = kernel["name"], access["space"]
                inexact[key] = inexact.get(key, True) and "totals" in access
            if access["op"] == "atomic":
                atomic.add((kernel["name"], access["space"]))
    return sums, inexact, atomic


def main(warplint, folder, seed, number, arch):
    kernels = generate(int(seed), int(number), "literal")
    path = Path(folder) / f"literal{seed}.cu"
    path.write_text(source_of(kernels))
    truth = counted(kernels)
    sums, inexact, atomic = predicted(warplint, path, arch)
    keys = sorted(truth.keys() | sums.keys())
    equal = wrong = 0
    # A total that is called unknown is not wrong, but counts against the nine in ten.
    for key in (key for key in keys if inexact.get(key, True)):
        want, got = truth[key], sums[key]
        is_together = want["requests"] == got["requests"]
        figures = ("lanes", *FIGURES[key[1]]) if is_together else ("lanes",)
        # The compiler lets one lane make an atomic for all that share its address.
        if key in atomic and want["requests"] <= got["requests"] <= got["lanes"] < want["lanes"]:
            got["lanes"] = want["lanes"]
        if any(want[figure] != got[figure] for figure in figures):
            print(f"{arch}: {key}: counted {dict(want)}, predicted {dict(got)}")
            wrong += 1
        else:
            equal += is_together
    print(f"{arch}: {equal} of {len(keys)} totals equal, {len(inexact)} not exact, {wrong} wrong")
    return wrong > 0 or equal < 0.9 * len(keys) or len(inexact) > len(keys) / 4


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
