"""macros.py NVCC WARPLINT LINES [FLAG...]

Holds the macros that warplint's parse sees against those of nvcc's own preprocessor run, for each
command line in the file LINES. The FLAGs are given to warplint alone.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

# What the host compiler says of itself and of its CPU is not imitated; nor is nvcc's build number.
IGNORED = {"__CUDACC__", "__CUDACC_VER_BUILD__", "__NO_INLINE__", "__STRICT_ANSI__", "_REENTRANT"}
IGNORED_PREFIXES = ("__cpp_", "__STDCPP", "__GCC_", "__GXX_", "__CHAR8")


def defined(command):
    text = subprocess.check_output(f"{command} -dM -E -x c++ /dev/null", shell=True, text=True)
    return dict((line + " ").split(" ", 2)[1:] for line in text.splitlines())


def under_nvcc(nvcc, words, environment):
    """The macros of the device compile for sm_90, or the only one. sm_90a counts before sm_90."""
    command = [nvcc, "--dryrun", "-fatbin", *words, "-x", "cu", "/dev/null"]
    log = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stderr
    steps = [line[3:] for line in log.splitlines() if " -D__CUDA_ARCH__=" in line]
    step = max(steps, key=lambda it: ("__CUDA_ARCH__=900 " in it, "_SPECIFIC__" in it))
    return defined(step.split(' "/dev/null"')[0].replace('-include "cuda_runtime.h"', ""))


def assertions(names, macros):
    lines = ["#define TEXT_(...) #__VA_ARGS__", "#define TEXT(...) TEXT_(__VA_ARGS__)"]
    for name in names:
        lines += [f"#if {'!' if name in macros else ''}defined({name})", f"#error {name}"]
        if name in macros:
            value = json.dumps(macros[name].strip())
            lines += ["#else", f"static_assert(!__builtin_strcmp(TEXT({name}), {value}), {value});"]
        lines.append("#endif")
    return "\n".join([*lines, "__global__ void k(float *p) { p[threadIdx.x] = 0; }\n"])


def main():
    nvcc, warplint, path, *extra = sys.argv[1:]
    cases = []
    for line in Path(path).read_text().splitlines():
        words, environment = shlex.split(line), dict(os.environ)
        while words and words[0].startswith("NVCC_"):
            environment.update([words.pop(0).split("=", 1)])
        cases.append((line, words, environment, under_nvcc(nvcc, words, environment)))
    plain = defined("gcc")
    changed = {name for *_, macros in cases for name, _ in macros.items() ^ plain.items()}
    names = sorted(it for it in changed - IGNORED if not it.startswith(IGNORED_PREFIXES))

    agreeing = 0
    for line, words, environment, macros in cases:
        Path("k.cu").write_text(assertions(names, macros))
        entry = {"directory": ".", "file": "k.cu", "arguments": [nvcc, *words, *extra, "k.cu"]}
        Path("compile_commands.json").write_text(json.dumps([entry]))
        command = [warplint, "-p", ".", "-v", "--no-cache"]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        output = run.stdout + run.stderr
        if run.returncode == 0 and "Analysed 1 kernel" in output and "k.cu:" not in output:
            agreeing += 1
        else:
            print(line, output, sep="\n")
    print(f"{agreeing} of {len(cases)} command lines agree on {len(names)} macros")


main()
