"""Kernels whose cures let the lanes of a warp work together."""

from random import Random

from case import Case

# Each walks the row `in + i * width`, and leaves its result in the float `result`.
WALKS = {
    "count": "int n = START;\nFOR if (AT > 5000) n += k;\nresult += n;",
    "bits": "unsigned n = START;\nFOR n ^= unsigned(AT) << k % 8;\nresult += n % 999;",
    "maximum": "float m = START;\nFOR m = fmaxf(m, AT);\nresult += m;",
    "first extreme": "int m = START, at = -1;\nFOR { int v = int(AT) % 7; if (v > m) { m = v; at = k; } }\n"
    "result += at;",
    "last extreme": "int m = 9, at = START;\nFOR { int v = int(AT) % 7; if (v <= m) m = v, at = 2 * k; }\n"
    "result += at;",
    "flag": "int seen = 0;\nFOR if (AT > 14000) seen = 1;\nresult += seen;",
    "map": "FOR out[OWN + k] = AT + result;",
    "map and read back": "FOR out[OWN + k] = AT - 1;\nresult += out[OWN + width / 2];",
    "count in memory": "FOR ((int *)out)[30000 + i] ^= int(AT);",
    "sum": "float s = START;\nFOR s += AT;\nresult += s;",
    "running sum": "float s = START;\nFOR out[OWN + k] = s += AT;",
    "recurrence": "float s = START;\nFOR s = s * 0.5f + AT;\nresult += s;",
    "neighbour": "FOR out[OWN + k] = k > 0 ? out[OWN + k - 1] + 1 : AT;",
    "search": "int at = -1;\nFOR if (AT > 9000) { at = k; break; }\nresult += at;",
    "last value": "float v = START;\nFOR if (AT > 9000) v = AT;\nresult += v;",
}
LOOPS = [
    "for (int k = 0; k < width; ++k)",
    "for (int k = 1; k <= width - 1; k++)",
    "for (int k = i % 3; k < width; k += 2)",
    "for (int k = 0; k < int(in[i]) % width; ++k)",
]
INDEX = "blockIdx.x * blockDim.x + threadIdx.x"
STRIDE = "gridDim.x * blockDim.x"
# The heads of loops over the grid, as Caffe and PyTorch have them in macros.
LOOP_MACROS = [
    f"for (int i = {INDEX}; i < (n); i += {STRIDE})",
    (
        "long at = long(blockIdx.x) * blockDim.x + threadIdx.x; "
        f"for (int i = at; at < (n); at += {STRIDE}, i = at)"
    ),
]


def case_of(name: str, trait: str, body: str, launch: str, sizes: tuple[int, int]) -> Case:
    lines = "".join(f"  {line}\n" for line in body.splitlines())
    head = "__global__ void @(float *out, const float *in, int rows, int width)"
    call = f"  @<<<{launch}>>>(out, in, {sizes[0]}, {sizes[1]});"
    return Case(name, trait, f"{head} {{\n{lines}}}", call)


def guarded(body: str, random: Random) -> str:
    return random.choice(
        [
            f"int i = {INDEX};\nif (i >= rows) return;\n{body}",
            f"int i = {INDEX};\nif (i < rows && i % 5 != 3) {{\n{body}\n}}",
            f"for (int i = {INDEX}; i < rows; i += {STRIDE}) {{\n{body}\n}}",
            f"#define EACH_@(i, n) {random.choice(LOOP_MACROS)}\nEACH_@(i, rows) {{\n{body}\n}}",
        ]
    )


def row_case(name: str, random: Random) -> Case:
    rows, width = random.randint(33, 200), random.randint(9, 100)
    traits = random.sample(sorted(WALKS), random.randint(1, 2))
    body = ["float result = 0;"]
    for trait in traits:
        walk = WALKS[trait].replace("FOR", random.choice(LOOPS)).replace("AT", "in[i * width + k]")
        walk = walk.replace("OWN", "256 + i * width").replace("START", str(random.randint(0, 3)))
        body.append(f"{{\n{walk}\n}}")
    block = random.choice([32, 48, 64, 100, 128])
    launch = f"{-(-rows // block) - random.choice([0, 0, rows > block])}, {block}"
    text = guarded("\n".join([*body, "out[i] = result;"]), random)
    if random.random() < 0.3:
        text = f"in += 1 + blockIdx.x % 3;\n{text}"
    case = case_of(name, " and ".join(traits), text, launch, (rows, width))
    # A launch that a macro builds cannot be edited.
    if random.random() < 0.3:
        case.launch = f"#define RUN_@{case.launch.rstrip(';')}\n  RUN_@;"
    return case


def transpose_case(name: str, random: Random) -> Case:
    rows, width = random.randint(20, 150), random.randint(20, 150)
    sides = ["y * width + x", "x * rows + y"]
    random.shuffle(sides)
    move = f"out[{sides[0]}] {random.choice(['=', '+='])} in[{sides[1]}] + x;"
    if random.random() < 0.3:
        body = (
            f"int i = {INDEX};\nif (i >= rows * width) return;\nint y = i / width, x = i % width;"
        )
        launch = f"{-(-rows * width // 128)}, 128"
    else:
        body = f"int x = {INDEX}, y = {INDEX.replace('.x', '.y')};\nif (x >= width || y >= rows) return;"
        across, down = random.choice([(32, 8), (16, 16), (8, 32), (32, 32), (24, 4)])
        launch = f"dim3({-(-width // across)}, {-(-rows // down)}), dim3({across}, {down})"
    return case_of(name, "transpose", f"{body}\n{move}", launch, (rows, width))


def record_case(name: str, random: Random) -> Case:
    rows, words = random.randint(33, 900), random.choice([3, 5, 6, 7, 12, 20])
    written = random.choice([words, words, words - 1])
    body = (
        f"float v = in[i];\nfor (int k = 0; k < {written}; ++k)\n"
        f"  out[i * {words} + k] {random.choice(['=', '+='])} v = v * 0.5f + k;"
    )
    block = random.choice([48, 64, 128])
    launch = f"{-(-rows // block)}, {block}"
    return case_of(name, "record", guarded(body, random), launch, (rows, words))


def atomic_case(name: str, random: Random) -> Case:
    rows, run = random.randint(100, 3000), random.choice([7, 32, 48, 5000])
    guard = random.choice(["", "if (in[i] > 4000) "])
    body = f"{guard}atomicMax((int *)out + i / {run}, int(in[i]) << 17);"
    launch = f"{-(-rows // 96)}, 96"
    return case_of(name, "atomic", guarded(body, random), launch, (rows, run))


def lane_case(name: str, random: Random, _: bool) -> Case:
    families = [row_case, row_case, row_case, transpose_case, record_case, atomic_case]
    return random.choice(families)(name, random)
