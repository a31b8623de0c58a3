"""against_brute_force.py WARPLINT FOLDER SEED COUNT [FLAGS...]

Holds the estimates from random kernels' source against count.py: with the arguments known they are
equal; with them hidden, those that assume nothing are still equal, and every request lies in the stated range.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from count import count
from generate import generate
from program import source_of


def analyse(warplint, path, flags):
    command = [warplint, "--no-cache", "--format", "json", path, *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    lines = defaultdict(list)
    for access in json.loads(result.stdout)["accesses"]:
        lines[access["line"]].append(access)
    return lines


def faults_of(requests, accesses, text, following):
    """Two rewrites are meant: a private array may stay in registers, and the lanes that leave a loop
    by one way may meet there, whichever iteration they come from."""
    if not accesses:
        if "own)[" not in text:
            yield "no access is listed"
    elif all(access["certainty"] == "estimated" for access in accesses):
        if following.strip() in ("return;", "break;"):
            requests = [{"lanes": request["lanes"]} for request in requests]
        for figure in requests[0] if requests else ["requests"]:
            want = sum(request[figure] for request in requests)
            got = sum(access["totals"].get(figure, 0) for access in accesses)
            if want != got:
                yield f"{figure} counted {want}, predicted {got}"
    elif all(access["certainty"] != "estimated" for access in accesses):
        for figure in {"sectors", "wavefronts"} & set(requests[0] if requests else []):
            seen = [request[figure] for request in requests]
            best = min(access["best"].get(figure, 0) for access in accesses)
            worst = max(access["worst"].get(figure, 0) for access in accesses)
            if min(seen) < best or max(seen) > worst:
                yield f"{figure} from {min(seen)} to {max(seen)}, stated {best} to {worst}"


def main(warplint, folder, seed, number, *flags):
    kernels = generate(int(seed), int(number), "literal")
    path = Path(folder) / f"literal{seed}.cu"
    path.write_text(source_of(kernels))
    truth = {line: requests for kernel in kernels for line, requests in count(kernel).items()}
    text = path.read_text().splitlines()
    failures = 0
    for name, extra, share in [("known", [], 0.6), ("hidden", ["-DHIDE_ARGUMENTS"], 0.2)]:
        lines = analyse(warplint, path, ["--code", "source", "--", *flags, *extra])
        for line in sorted(truth.keys() | lines.keys()):
            for fault in faults_of(
                truth.get(line, []), lines.get(line, []), *text[line - 1 : line + 1]
            ):
                print(f"{path}:{line}: {name} arguments: {fault}")
                failures += 1
        certainties = Counter(access["certainty"] for some in lines.values() for access in some)
        print(name, "arguments:", dict(certainties))
        assert certainties["estimated"] >= share * certainties.total(), "too few are counted"
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
