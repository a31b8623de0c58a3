"""follow.py SEED COUNT COMMAND...: follows the advice on COUNT random tiles, and checks what it promised."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

LINES = 8
SIZES = {"char": 1, "short": 2, "float": 4, "double": 8}


def tile(rng):
    kind = rng.choice(list(SIZES))
    length = rng.choice([16, 32, 48, 64, 96, 128])
    cell = rng.choice([1, 1, 16 // SIZES[kind]])

    def access():
        down = rng.choice([2, 4, 8, 16, 32])
        row, column = rng.choice([(f"T % {down}", f"T / {down}"), (f"T / {down}", f"T % {down}")])
        return f"({row})", f"(({column}) % {length // cell} * {cell})"

    # A tile that fills the 48 KiB cannot be padded.
    rows = rng.choice([32, (48 << 10) // (length * SIZES[kind])])
    at = [access(), access()]
    return {"kind": kind, "rows": rows, "length": length, "cell": cell, "at": at, "mask": "0"}


def source(number, t):
    def place(row, column):
        element = f"s[{row}][{column} ^ {t['mask'].replace('r', row)}]"
        return element if t["cell"] == 1 else f"*(Wide *)&{element}"

    value = t["kind"] if t["cell"] == 1 else "Wide"
    return f"""__global__ void k{number}({value} *out) {{
  __shared__ __attribute__((aligned(16))) {t["kind"]} s[{t["rows"]}][{t["length"]}];
  {place(*t["at"][0])} = out[T];
  __syncthreads();
  out[T] = {place(*t["at"][1])};
}}
void run{number}({value} *out) {{ k{number}<<<1, 32>>>(out); }}

"""


def lint(tiles, command):
    """The findings by line, and the wavefronts of each line's one shared request."""
    head = "#define T threadIdx.x\nstruct alignas(16) Wide { int a, b, c, d; };\n"
    Path("tiles.cu").write_text(head + "".join(source(*each) for each in enumerate(tiles)))
    run = [command[0], "tiles.cu", "--no-cache", "--exit-zero", "--format", "json", *command[1:]]
    report = json.loads(subprocess.run(run, check=True, stdout=subprocess.PIPE).stdout)
    findings = [part for f in report["findings"] for part in (f, *f.get("parts", []))]
    shared = [a for a in report["accesses"] if a["space"] == "shared"]
    return (
        {f["line"]: f for f in findings if f["severity"] != "remark"},
        {a["line"]: a["totals"]["wavefronts"] for a in shared},
    )


def main(seed, count, *command):
    rng = random.Random(int(seed))
    tiles = [tile(rng) for _ in range(int(count))]
    before, _ = lint(tiles, command)
    promises = {}
    for line, finding in before.items():
        number = (line - 3) // LINES
        notes = [note["message"] for note in finding["notes"] if "then takes" in note["message"]]
        if not notes or number in promises:
            continue
        note = rng.choice(notes)
        if padding := re.search(r"from \d+ to (\d+)", note):
            tiles[number]["length"] = int(padding[1])
        else:
            tiles[number]["mask"] = re.search(r"c \^ (\(.*?\))\]", note)[1]
        promises[number] = line, note

    after, wavefronts = lint(tiles, command)
    for number, (line, note) in promises.items():
        assert wavefronts[line] == int(re.search(r"then takes (\d+)", note)[1]), (line, note)
        assert (line in after) == ("would do" in note.split(", but")[0]), (line, note)
        for other in range(3 + number * LINES, 3 + (number + 1) * LINES):
            assert other in before or other not in after or f"on line {other} " in note, (
                other,
                note,
            )
    assert all(finding["check"] == "bank-conflict" for finding in after.values())
    swizzles = sum(t["mask"] != "0" for t in tiles)
    assert 10 <= swizzles <= len(promises) - 10, (swizzles, len(promises))


if __name__ == "__main__":
    main(*sys.argv[1:])
