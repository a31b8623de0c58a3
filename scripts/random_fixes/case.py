"""A generated kernel, and the program that launches some of them."""

import re
from dataclasses import dataclass, field

# The macros of each build. `known` is in the compilation database, and `other` is not.
CONFIGURATIONS = {"plain": [], "known": ["-DSHIFT=1"], "other": ["-DOTHER"]}
BUFFER_BYTES = 1 << 17


@dataclass
class Case:
    """`@` in the texts stands for the name. Launches may use the buffers `in` and `out`."""

    name: str
    trait: str
    definition: str
    launch: str
    # The kinds of fix that would break it, by construction.
    broken_by: set[str] = field(default_factory=set)


def spelt(text: str, words: dict[str, str]) -> str:
    """`text` with each of `words` replaced where it stands alone."""
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)


def program_of(cases: list[Case]) -> str:
    lines = ["#ifndef SHIFT", "#define SHIFT 0", "#endif"]
    for case in cases:
        lines += ["", f"// {case.name}: {case.trait}", "", case.definition.replace("@", case.name)]
    lines += ["", "int main() {", "  float *in, *out;"]
    lines += [f"  cudaMalloc(&{buffer}, {BUFFER_BYTES});" for buffer in ("in", "out")]
    for case in cases:
        lines += [f"  fill(in, out, {BUFFER_BYTES});", case.launch.replace("@", case.name)]
        lines += [f'  digest("{case.name}", out, {BUFFER_BYTES});']
    return "\n".join([*lines, "  return 0;", "}", ""])
