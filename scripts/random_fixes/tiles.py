"""Kernels that read a shared tile by columns. The cure is padding or a swizzle."""

import re
from dataclasses import dataclass
from random import Random

from case import Case, spelt


@dataclass
class Trait:
    """`T` is the element's type, `C` the row's length; `x` and `r` are below 32."""

    name: str
    read: str = ""
    outside: str = ""
    breaks: str = ""


FLAT = "sum += ((T *)t@)[r * C + x];"
LAYOUT = "pad swizzle"
HARMLESS = [
    Trait("plain"),
    Trait("reference", "const T &cell = t@[r][x];\nsum += cell;"),
    Trait("helper", "add@(sum, t@[r][x]);", "__device__ void add@(T &a, const T &b) { a += b; }"),
    Trait("guarded neighbour", "if (x + 1 < C) sum += t@[r][x + 1];"),
    Trait("guarded left neighbour", "sum += x > 0 ? t@[r][x - 1] : 0;"),
    Trait("wrapped neighbour", "sum += t@[r][(x + 3) % C];"),
    Trait("mirror", "sum += t@[r][C - 1 - x];"),
    Trait("index from data", "sum += t@[r][((int)sum & 31)];"),
    Trait("unrelated #ifdef", "#ifdef OTHER\nsum += x * 2 + 1;\n#endif"),
    Trait("small dynamic memory", "sum += dynamic[x];"),
    Trait("full dynamic memory", "sum += dynamic[x];", breaks="pad"),
    Trait(
        "vector behind a reference",
        "if (x < 8) sum += pair@(t@[r][x * 2]);",
        "__device__ T pair@(const T &a) { T2 v = reinterpret_cast<const T2 &>(a); return v.y; }",
    ),
    Trait(
        "vector behind a member",
        "if (x < 8) sum += Wide@{}.last(&t@[r][x * 2]);",
        "struct Wide@ { __device__ T last(const T *p) { return ((const T2 *)p)->y; } };",
    ),
]
TRAPS = [
    Trait("overrun", "if (r < 31) sum += t@[r][x + C - 31];"),
    Trait("underrun", "if (r > 0) sum += t@[r][x - 1];"),
    Trait("overrun in a known build", "if (r < 31) sum += t@[r][x + C - 32 + SHIFT];"),
    Trait("flat under #ifdef", f"#ifdef OTHER\n{FLAT}\n#endif"),
    Trait(
        "flat in a macro",
        "MORE@",
        f"#ifdef OTHER\n#define MORE@ {FLAT}\n#else\n#define MORE@\n#endif",
    ),
    Trait(
        "flat under if constexpr",
        f"if constexpr (N > 0 && flat@) {{ {FLAT} }}",
        "#ifdef OTHER\nconstexpr bool flat@ = true;\n#else\nconstexpr bool flat@ = false;\n#endif",
    ),
    Trait(
        "offset under #ifdef",
        "if (r < 31) sum += t@[r][x + AT@];",
        "#ifdef OTHER\n#define AT@ (C - 8)\n#else\n#define AT@ 0\n#endif",
    ),
    Trait(
        "index moved under #ifdef",
        "int c = x;\n#ifdef OTHER\nc += C - 4;\n#endif\nif (r < 31) sum += t@[r][c];",
    ),
    Trait(
        "guard under #ifndef",
        "if (r == 31) continue;\n#ifndef OTHER\nif (x < 4)\n#endif\nsum += t@[r][x + C - 4];",
    ),
    Trait(
        "neighbour through a reference",
        "if (r < 31) sum += next@(t@[r][x + C - 32]);",
        "__device__ T next@(const T &a) { return (&a)[1]; }",
    ),
    Trait(
        "helper that differs under #ifdef",
        "if (r < 31) sum += get@(t@[r][x]);",
        "__device__ T get@(const T &a) {\n#ifdef OTHER\n  return (&a)[C];\n#endif\n  return a;\n}",
    ),
    Trait(
        "pointer in a member",
        "View@ view{&t@[r][0]};\nif (r < 31) sum += view.p[C + x];",
        "struct View@ { const T *p; };",
    ),
    Trait("sizeof", "sum += sizeof(t@[0]);"),
]


def tile_case(name: str, random: Random, is_trap: bool) -> Case:
    trait = random.choice(TRAPS if is_trap else HARMLESS)
    element = random.choice(["float", "float", "int", "double"])
    length = random.choice([32, 32, 64])
    height = random.choice([4, 8, 16, 32])
    spelling = (
        "N" if "constexpr" in trait.name else random.choice(["literal", "macro", "const", "N"])
    )
    columns = {"literal": str(length), "macro": "WIDTH@", "const": "width@", "N": "N"}[spelling]
    head = {"macro": f"#define WIDTH@ {length}\n", "const": f"constexpr int width@ = {length};\n"}
    is_flat_block = random.random() < 0.3
    threads = (
        "threadIdx.x % 32, y = threadIdx.x / 32"
        if is_flat_block
        else "threadIdx.x, y = threadIdx.y"
    )
    rows = random.choice(
        [
            f"for (int r = y; r < 32; r += {height}) {{",
            f"for (int j = 0; j < 32; j += {height}) {{\n    const int r = y + j;",
        ]
    )
    dynamic = 0
    if "dynamic" in trait.name:
        tile_bytes = 32 * length * (8 if element == "double" else 4)
        dynamic = 48 * 1024 - tile_bytes if "full" in trait.name else 1024
    array = f"__shared__ T t@[32][{columns}];"
    if "vector" in trait.name:
        array = array.replace("T t@", "__align__(16) T t@")
    is_global = spelling != "N" and random.random() < 0.2
    index = "int" if is_trap else random.choice(["int", "const int", "unsigned"])
    body = [
        array * (not is_global),
        "extern __shared__ float dynamic[];" * bool(dynamic),
        f"{index} x = {threads};",
        "if (y == 0) dynamic[x] = x;" * bool(dynamic),
        rows,
        f"  for (int c = x; c < {columns}; c += 32)",
        f"    t@[r][c] = in[(blockIdx.x * 32 + r) * {columns} + c];",
        "}",
        "__syncthreads();",
        rows,
        "  T sum = t@[x][r];",
        "  T &result = out[(blockIdx.x * 32 + r) * 32 + x];",
        "  result = sum;",
        *(f"  {line}" for line in trait.read.splitlines()),
        "  result = sum;",
        "}",
    ]
    definition = (
        head.get(spelling, "")
        + (trait.outside + "\n") * bool(trait.outside)
        + (array + "\n") * is_global
        + "template <int N>\n" * (spelling == "N")
        + "__global__ void @(T *out, const T *in) {\n"
        + "".join(f"  {line}\n" for line in body if line)
        + "}"
    )
    if not is_trap and random.random() < 0.25:
        definition = definition.replace("t@[32][", "t@[32 * ")
        definition = re.sub(r"t@\[(\w)\]\[", rf"t@[\1 * {columns} + ", definition)
    block = str(32 * height) if is_flat_block else f"dim3(32, {height})"
    launch = (
        f"  @{f'<{length}>' * (spelling == 'N')}<<<{random.randint(1, 4)}, {block}, {dynamic}>>>"
        "((T *)out, (const T *)in);"
    )
    words = {"T": element, "T2": f"{element}2", "C": str(length)}
    breaks = LAYOUT if is_trap else trait.breaks
    return Case(
        name, trait.name, spelt(definition, words), spelt(launch, words), set(breaks.split())
    )
