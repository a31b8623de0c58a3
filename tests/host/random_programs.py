"""Runs random host programs, and checks that each launch they make is one that warplint lists.

Usage: random_programs.py WARPLINT GCC [FIRST_SEED [SEEDS]]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

TINY = Path(__file__).parents[1] / "lit/Inputs/tiny_cuda.cuh"
FUNCTIONS = 40

PRELUDE = """
int input();
void keep(int *);
void poke();
struct Pair { int a, b; int *p; void bump() { ++a; } };
static int shared;
static int twice(int n) { if (n & 1) return n + 3; return 2 * n; }
static void assign(int &to, int from) { if (from > 2) to = from; }
static int next(int &n) { return n++; }
static int both(int x, int y) { return x * 5 + y; }
static void sneak(const int &to, int from, ...) { const_cast<int &>(to) = from; }
void peek(const int *);
static void share(int n) { shared = n; }
static void release(int **p) { **p += 2; }
struct Guard { int *p; ~Guard() { *p += 1; } int get() const { return *p; } };
struct Sharer { int n; ~Sharer() { share(n); } };
extern "C" int _setjmp(void *) __attribute__((returns_twice));
extern "C" [[noreturn]] void _longjmp(void *, int);
static long back[64];
static void jump(int n) { if (!_setjmp(back)) { shared = n; _longjmp(back, 1); } }

#ifdef __CUDA_ARCH__
constexpr int side = 1;
#define SIDE 3
#else
constexpr int side = 2;
#define SIDE 4
#endif
enum { derived = side * SIDE };
static int ofSide(int n) {
#ifndef __CUDA_ARCH__
  n += 2;
#endif
  return n;
}
"""

# What warplint does not see. `poke` writes through the last pointer that `keep` was given.
WORLD = """
#include <cstdio>
#include <cstdlib>
void peek(const int *p) { *const_cast<int *>(p) += 1; }
static int *kept;
int input() { return rand() % 4; }
void keep(int *p) { kept = p; }
void poke() { if (kept) *kept = input(); }
#define LAUNCH(site, a, b) printf("%d %d %d\\n", site, a, b)
"""


class Generator:
    PLACES = ("a", "b", "c", "s.a", "s.b", "t.a", "v[0]", "v[2]", "shared", "*p", "*s.p")

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sites = 0

    def place(self):
        return self.random.choice((*self.PLACES, "v[a & 3]"))

    def value(self, depth=2):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.4:
            return pick((self.place(), self.place(), str(self.random.randint(0, 4))))
        x, y = self.value(depth - 1), self.value(depth - 1)
        operator = pick(("+", "-", "*", "&", "<", ">=", "==", "!=", "&&", "||"))
        binary = f"({x} {operator} {y})"
        if self.random.random() < 0.1:
            step = f"next({self.place()})"
            return pick(
                (f"both({step}, {y})", f"both({x}, {step})", f"({x} - {step})", f"ofSide({x})")
                + ("side", "SIDE", "(int)derived", f"Guard{{&{self.place()}}}.get()")
            )
        return pick((binary, binary, f"twice({x})", f"({x} ? {y} : 1)", f"({x} / 2)", f"!{x}"))

    def block(self, depth, in_loop):
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def launch(self):
        self.sites += 1
        return f"LAUNCH({self.sites}, {self.value(1)}, {self.value(1)});"

    def unseen(self, depth, in_loop):
        """A statement with effects that its text does not show."""
        place, other, value = self.place(), self.place(), self.value(1)
        inner = self.block(depth - 1, in_loop) if depth > 0 else f"{other} = {value};"
        name = self.random.choice("abc")
        forms = [
            f"{{ Guard guard{{&{place}}}; {inner} }}",
            f"{{ Sharer sharer{{{value}}}; {inner} }}",
            f"{{ const Guard &kept = Guard{{&{place}}}; {inner} }}",
            f"{{ int *q __attribute__((cleanup(release))) = &{place}; {inner} }}",
            f"if (Guard guard{{&{place}}}; {value}) {{ {inner} }}",
            f"sneak({place}, {value});",
            f"peek(&{place});",
            f"\n#pragma omp parallel num_threads(2) firstprivate({name})\n{name} += 1;",
            f"\n#pragma omp parallel num_threads(2) reduction(+ : {name})\n{name} += 1;",
        ]
        if self.random.random() < 0.1:
            forms = [f"\n#ifndef __CUDA_ARCH__\n{place} = {value};\n#endif\n;"]
            forms.append(f"jump({self.random.randint(0, 4)});")
        return self.random.choice(forms)

    def statement(self, depth, in_loop):
        pick = self.random.choice
        test = pick((self.value(), "input() > 1"))
        if self.random.random() < 0.1:
            return self.unseen(depth, in_loop)
        if depth > 0 and self.random.random() < 0.4:
            heads = (f"if ({test})", "for (int i = 0; i < 3; ++i)", "while (input() > 1)")
            head = pick((*heads, "if", "switch", "lambda"))
            inner = self.block(depth - 1, head in heads[1:] or (in_loop and head != "lambda"))
            if head == "if":
                return f"if ({test}) {inner} else {self.block(depth - 1, in_loop)}"
            if head == "switch":
                other = self.block(depth - 1, in_loop)
                return (
                    f"switch ({self.value()}) {{ case 1: {inner} case 2: break; default: {other} }}"
                )
            return f"[&] {inner}();" if head == "lambda" else f"{head} {inner}"
        if self.random.random() < 0.3:
            return self.launch()
        place = self.place()
        return pick(
            (
                f"{place} = {self.value()};",
                f"{place} = {self.value()};",
                f"{place} += {self.value(1)};",
                f"{place} = input();",
                f"{pick(('p', 's.p', 't.p'))} = &{place};",
                f"assign({place}, {self.value()});",
                pick(("s = t;", "t = s;", "s.bump();", f"keep(&{place});", "poke();")),
                f"if ({test}) {pick(('break', 'continue', 'return')) if in_loop else 'return'};",
            )
        )

    def program(self):
        text = PRELUDE
        for number in range(FUNCTIONS):
            text += (
                f"void f{number}() {{\nint a = 1, b = input(), c = 3, v[4] = {{1, 2}}, *p = &c;\n"
            )
            text += "Pair s{1, 2, &a}, t{3, 4, &b};\nshared = 0;\n"
            text += "\n".join(self.statement(3, False) for _ in range(6))
            text += f"\n{self.launch()}\n}}\n"
        return text


def allows(launch, values):
    identities = {}
    for fields, value in zip(launch["arguments"], values):
        for field in fields:
            if field["kind"] == "identity":
                expected = identities.setdefault(field["value"], value)
            else:
                expected = int(field["value"])
            if (expected - value) % 2**32 != 0:
                return False
    return True


def check(warplint, compiler, seed, folder):
    """Returns how many distinct launches were made, and how many of them were known in full."""
    generator = Generator(seed)
    program = generator.program()
    kernels = "".join(f"__global__ void k{i + 1}(int, int) {{}}\n" for i in range(generator.sites))
    source = folder / "program.cu"
    source.write_text(f"#define LAUNCH(site, a, b) k##site<<<1, 1>>>(a, b)\n{kernels}{program}")
    command = [warplint, source, "--no-cache", "--format", "json", "--", "-nocudainc"]
    report = json.loads(
        subprocess.check_output([*command, "-include", TINY], stderr=subprocess.PIPE)
    )
    listed = {}
    for launch in report["launches"]:
        if launch["origin"] == "host-code":
            listed.setdefault(report["kernels"][launch["kernel"]]["name"], []).append(launch)

    os.environ["OMP_WAIT_POLICY"] = "passive"
    calls = "".join(f"kept = nullptr; f{number}();" for number in range(FUNCTIONS))
    native = folder / "program.cpp"
    native.write_text(f"{WORLD}{program}int main() {{ for (int i = 0; i < 200; ++i) {{{calls}}} }}")
    flags = ["-w", "-fwrapv", "-fopenmp", "-std=c++17"]
    subprocess.run([compiler, *flags, native, "-o", folder / "program"], check=True)
    made = set(subprocess.check_output(folder / "program", text=True).splitlines())
    known = 0
    for line in made:
        site, *values = map(int, line.split())
        fitting = [it for it in listed.get(f"k{site}", []) if allows(it, values)]
        if not fitting:
            sys.exit(f"seed {seed}: k{site}{tuple(values)} is launched, but not listed")
        known += any(all(it and it[0]["kind"] == "bits" for it in x["arguments"]) for x in fitting)
    return len(made), known


def main(warplint, compiler, first=0, seeds=8):
    with tempfile.TemporaryDirectory() as folder:
        chosen = range(int(first), int(first) + int(seeds))
        results = [check(warplint, compiler, seed, Path(folder)) for seed in chosen]
    made, known = map(sum, zip(*results))
    print(f"{made} distinct launches were made, all listed, {known} with every value")
    if known < made / 10:
        sys.exit("too few values are known for this to test anything")


if __name__ == "__main__":
    main(*sys.argv[1:])
