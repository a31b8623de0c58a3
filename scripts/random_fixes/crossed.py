"""Kernels whose rows follow x. The cure is to swap x and y."""

from dataclasses import dataclass
from random import Random

from case import Case, spelt

MARK = "if (threadIdx.x == 0) value = 0;"
OTHER = (
    "__global__ void other@(float *out, const float *, int, int columns) {\n"
    "  out[16384 + (blockIdx.y * blockDim.y + threadIdx.y) * 64 + %s] = threadIdx.y + 1;\n}"
)


@dataclass
class Trait:
    """`RUN` stands for the kernel's launch, with the extents `G` and `B` and the arguments `A`."""

    name: str
    inside: str = ""
    before: str = ""
    after: str = ""
    launch: str = "RUN;"


HARMLESS = [
    Trait("plain"),
    Trait("border", MARK),
    Trait("block's number", "value += blockIdx.y * gridDim.x + blockIdx.x;"),
    Trait(
        "pure helper",
        "value = twice@(value);",
        "__device__ float twice@(float v) { return v + v; }",
    ),
    Trait("unrelated #ifdef", "#ifdef OTHER\nvalue += row;\n#endif"),
    Trait("named extents", launch="{ dim3 grid = G, block = B; @<<<grid, block>>>(A); }"),
    Trait(
        "launch in a macro's argument",
        before="#define TWICE@(...) __VA_ARGS__; __VA_ARGS__",
        launch="TWICE@(RUN);",
    ),
    Trait("launch in a loop", launch="for (int turn = 0; turn < 2; ++turn) RUN;"),
]
TRAPS = [
    Trait("x under #ifdef", f"#ifdef OTHER\n{MARK}\n#endif"),
    Trait(
        "helper under #ifdef",
        "#ifdef OTHER\nvalue += lane@();\n#endif",
        "__device__ int lane@() { return threadIdx.x; }",
    ),
    Trait(
        "x in a macro", "MORE@", f"#ifdef OTHER\n#define MORE@ {MARK}\n#else\n#define MORE@\n#endif"
    ),
    Trait(
        "x under if constexpr",
        f"if constexpr (sizeof(E) > 0 && marks@) {{ {MARK} }}",
        "#ifdef OTHER\nconstexpr bool marks@ = true;\n#else\nconstexpr bool marks@ = false;\n#endif",
    ),
    Trait(
        "macro that launches two kernels",
        after=OTHER % "threadIdx.x" + "\n#define BOTH@(g, b) @<<<g, b>>>(A); other@<<<g, b>>>(A)",
        launch="BOTH@(G, B);",
    ),
    Trait(
        "macro that another kernel uses",
        "#define LANE@ threadIdx.x\nvalue += LANE@;",
        after=OTHER % "LANE@",
        launch="RUN; other@<<<1, dim3(32, 4)>>>(A);",
    ),
    Trait("launch under #ifdef", launch="#ifdef OTHER\n  @<<<G,B>>>(A);\n#else\n  RUN;\n#endif"),
    Trait(
        "macro that launches under #ifdef",
        launch="#define GO@ RUN\n#ifdef OTHER\n  GO@;\n#else\n  RUN;\n#endif",
    ),
]


def crossed_case(name: str, random: Random, is_trap: bool) -> Case:
    trait = random.choice(TRAPS if is_trap else HARMLESS)
    width, height = random.choice([(32, 8), (32, 16), (16, 32), (8, 32)])
    grid = (random.randint(1, 3), random.randint(1, 3))
    rows = width * grid[0] - random.choice([0, 0, 3])
    columns = height * grid[1]
    is_template = "constexpr" in trait.name or random.random() < 0.3
    body = [
        "int row = blockIdx.x * blockDim.x + threadIdx.x;",
        "int column = blockIdx.y * blockDim.y + threadIdx.y;",
        "if (row >= rows || column >= columns) return;",
        f"float value = in[row * columns + column] + {random.randint(1, 9)};",
        *trait.inside.splitlines(),
        "out[row * columns + column] = value;",
    ]
    element = "E" if is_template else "float"
    definition = [
        trait.before,
        "template <class E>" * is_template,
        f"__global__ void @({element} *out, const float *in, int rows, int columns) {{",
        *(f"  {line}" for line in body),
        "}",
        trait.after,
    ]
    words = {
        "G": f"dim3{grid}",
        "B": f"dim3({width}, {height})",
        "A": f"out, in, {rows}, {columns}",
    }
    launch = spelt(trait.launch.replace("RUN", "@<<<G, B>>>(A)"), words)
    text = spelt("\n".join(filter(None, definition)), words)
    # A swap replaces the use of a macro, and leaves its definition to the other kernel.
    breaks = is_trap and trait.name != "macro that another kernel uses"
    return Case(name, trait.name, text, f"  {launch}", {"swap"} if breaks else set())
