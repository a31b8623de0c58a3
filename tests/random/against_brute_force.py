"""against_brute_force.py WARPLINT FOLDER SEED COUNT [FLAGS...]

Holds the analysis of random kernels against count.py: with the arguments known, exact counts are
equal; with them hidden, exact counts are still equal, and every request lies in the stated range.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from count import count
from generate import generate
from program import source_of

# Reasons for which the prediction departs from the source on purpose.
REWRITTEN = ("registers", "another factor", "need not wait")


def analyse(warplint, path, flags):
    command = [warplint, "--no-cache", "--format", "json", path, *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    lines = defaultdict(list)
    for access in json.loads(result.stdout)["accesses"]:
        lines[access["line"]].append(access)
    return lines


def is_as_written(access):
    """The doubts behind an estimate are about the compiler. Ours leaves volatile accesses alone."""
    is_rewritten = any(word in access.get("reason", "") for word in REWRITTEN)
    return access["certainty"] == "exact" or (
        access["certainty"] == "estimated" and not is_rewritten
    )


def faults_of(requests, accesses):
    if not accesses:
        yield "no access is listed"
    elif all(is_as_written(access) for access in accesses):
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
    failures = 0
    for name, extra, share in [("known", [], 0.6), ("hidden", ["-DHIDE_ARGUMENTS"], 0.2)]:
        lines = analyse(warplint, path, ["--code", "source", "--", *flags, *extra])
        for line in sorted(truth.keys() | lines.keys()):
            for fault in faults_of(truth.get(line, []), lines.get(line, [])):
                print(f"{path}:{line}: {name} arguments: {fault}")
                failures += 1
        certainties = Counter(access["certainty"] for some in lines.values() for access in some)
        print(name, "arguments:", dict(certainties))
        assert certainties["estimated"] >= share * certainties.total(), "too few are counted"
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
