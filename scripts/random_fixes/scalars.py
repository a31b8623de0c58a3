"""Kernels whose threads take neighbouring scalars one by one. The cure is a vector access."""

from random import Random

from case import Case, spelt

HARMLESS = ["sum", "loop", "stores", "copy", "update", "variables", "pointer", "rows", "helper"]
HARMLESS += ["guarded", "guarded stores", "odd pitch", "misaligned argument"]
HARMLESS += ["misaligned under #ifdef", "misaligned in a known build"]
TRAPS = [
    "store to the same buffer between",
    "store under #ifdef between",
    "index changed between",
]


def statements(trait: str, count: int) -> list[str]:
    """Thread `i` takes the `N` elements from `N * i`."""
    each = range(count)
    loads = [f"in[N * i + {k}]" for k in each]
    loop = "for (int k = 0; k < N; ++k)"
    halves = f"T a = {loads[0]};", f"out[i] = a + {' + '.join(loads[1:])};"
    match trait:
        case "loop":
            return [
                "T sum = 0;",
                "#pragma unroll",
                loop,
                "  sum += in[i * N + k];",
                "out[i] = sum;",
            ]
        case "guarded":
            guarded = "  if (N * i + k < n) sum += in[N * i + k];"
            return ["T sum = 0;", loop, guarded, "out[i] = sum;"]
        case "guarded stores":
            body = ["  int at = N * i + k;", "  if (at >= n) break;", "  out[at] = value += k;"]
            return ["T value = in[i];", f"{loop} {{", *body, "}"]
        case "stores":
            return ["T value = in[i];", *(f"out[N * i + {k}] = value + {k};" for k in each)]
        case "copy":
            return [f"out[N * i + {k}] = {loads[k]} * 3 + 1;" for k in each]
        case "update":
            return ["T value = in[i];", f"{loop} {{", "  out[N * i + k] += value * 3;", "}"]
        case "variables":
            terms = " + ".join(f"v{k} * {k + 2}" for k in each)
            return [*(f"T v{k} = {loads[k]};" for k in reversed(each)), f"out[i] = {terms};"]
        case "pointer" | "helper":
            total = " + ".join(f"p[{k}]" for k in each) if trait == "pointer" else "total@(p)"
            return ["const T *p = in + i * N;", f"out[i] = {total};"]
        case "rows" | "odd pitch":
            start = "int at = blockIdx.x * pitch + threadIdx.x * N;"
            return [start, f"out[i] = {' + '.join(f'in[at + {k}]' for k in each)};"]
        case "store to the same buffer between":
            rest = " + ".join(loads[1:])
            return [halves[0], "out[N * i + 1] = a + 1;", f"out[8192 + i] = {rest};"]
        case "store under #ifdef between":
            store = "const_cast<T *>(in)[N * i + 1] = 7;"
            return [halves[0], "#ifdef OTHER", store, "#endif", halves[1]]
        case "index changed between":
            return [halves[0], "i += 512;", halves[1]]
        case _:
            return [f"out[i] = {' + '.join(loads)};"]


def scalar_case(name: str, random: Random, is_trap: bool) -> Case:
    trait = random.choice(TRAPS if is_trap else HARMLESS)
    element, count = random.choice(
        [("float", 4), ("float", 4), ("float", 2), ("float", 8), ("unsigned", 4), ("double", 2)]
    )
    threads, blocks = random.choice([64, 128]), random.randint(2, 4)
    lines = ["int i = blockIdx.x * blockDim.x + threadIdx.x;", "if (i >= n) return;"]
    total = " + ".join(f"p[{k}]" for k in range(count))
    definition = [
        f"__device__ T total@(const T *p) {{ return {total}; }}" * (trait == "helper"),
        "__global__ void @(T *out, const T *in, int n, int pitch) {",
        *(f"  {line}" for line in lines + statements(trait, count)),
        "}",
    ]
    source = {
        "misaligned argument": "(const T *)in + 1",
        "misaligned under #ifdef": "(const T *)in + AT@",
        "misaligned in a known build": "(const T *)in + SHIFT",
        "store to the same buffer between": "(const T *)out",
    }.get(trait, "(const T *)in")
    if "AT@" in source:
        definition += ["#ifdef OTHER", "#define AT@ 1", "#else", "#define AT@ 0", "#endif"]
    pitch = threads * count + (1 if trait == "odd pitch" else random.choice([0, 8]))
    size = threads * blocks - random.choice([0, 5])
    launch = f"  @<<<{blocks}, {threads}>>>((T *)out, {source}, {size}, {pitch});"
    words = {"T": element, "N": str(count)}
    text = spelt("\n".join(filter(None, definition)), words)
    # nvcc picks the product to fuse into a sum by the order of the loads.
    is_trap |= trait == "variables" and element != "unsigned"
    return Case(name, trait, text, spelt(launch, words), {"merge"} if is_trap else set())
