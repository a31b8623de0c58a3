"""Random kernels that hold the executor of `warplint compare` against a GPU.

Each has a checksum of its output, or a race in shared memory. `source` prints the kernels, for
tests/equivalence/run_kernels. `gpu` prints what a GPU and compute-sanitizer make of them.
"""

import argparse
import random
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HEADER = Path(__file__).resolve().with_name("generated.cuh")
VARIABLES = 4
MODES = ("rn", "rz", "ru", "rd")
# In a form, $u, $l, $f, $d, $h and $b stand for expressions of these types, and $r for a rounding.
# `__mul24` must not overflow: nvcc takes that to be undefined.
TYPES = {"u": "unsigned", "l": "ull", "f": "float", "d": "double", "h": "__half", "b": "bf16"}
FORMS = {
    "u": """$u + $u; $u - $u; $u * $u; $u ^ $u; $u & $u; $u | $u; ~$u; $u / ($u | 1); $u % ($u | 1)
    $u << ($u & 31); $u >> ($u & 31); int($u) >> ($u & 31); int($u) / int($u % 999 + 1)
    int($u) % int($u % 99 + 1); min($u, $u); max(int($u), int($u)); __popc($u); __clz($u); __ffs($u)
    __brev($u); __umulhi($u, $u); __mulhi($u, $u); __mul24($u & 0xff007fff, short($u))
    __umul24($u, $u)
    __byte_perm($u, $u, $u & 0x7777); __funnelshift_l($u, $u, $u); __funnelshift_rc($u, $u, $u & 63)
    __sad($u, $u, $u); __hadd(int($u), int($u)); __urhadd($u, $u); short($u); (signed char)$u
    $u < $u ? $u : $u; int($u) <= int($u); $f < $f; $f >= $f; $f != $f; $d > $d; __hlt($h, $h)
    __float2int_$r($f); __float2uint_$r($f); __double2int_$r(tame($d)); __half2int_rz($h); bits($f)
    $l; $l >> 32; __popcll($l); __clzll($l); table[$u % 64]; own[$u % 8]; isnan($f); isinf($f)
    ((const unsigned char *)table)[$u % 256]; ((const short *)own)[$u % 16]; extract($u, $u, $u)
    insert($u, $u, $u, $u); logic($u, $u, $u); __dp4a($u, $u, $u); bits(__half2float($h))
    __nv_fp8_e4m3(tame($f)).__x; __nv_fp8_e5m2(tame($f)).__x""",
    "l": """$l + $l; $l * $l; $l ^ $l; $l >> ($u & 63); $l << ($u & 63); $l / ($l | 1); $u; int($u)
    __umul64hi($l, $l); __float2ll_$r(tame($f)); __double2ull_$r(tame($d)); bits($d)""",
    "f": """$f + $f; $f - $f; $f * $f; $f / $f; fmaf($f, $f, $f); -$f; fabsf($f); sqrtf($f)
    fminf($f, $f); fmaxf($f, $f); floorf($f); ceilf($f); rintf($f); truncf($f); roundf($f)
    __fadd_$r($f, $f); __fmul_$r($f, $f); __fdiv_$r($f, $f); __fmaf_$r($f, $f, $f); __saturatef($f)
    __int2float_$r($u); __uint2float_$r($u); __ll2float_$r($l); __double2float_$r($d); $u % 17; $d
    copysignf($f, tame($f)); fmodf($f, $f); __half2float($h); __bfloat162float($b); $u & 1 ? $f : $f
    ldexpf($f, int($u % 9) - 4); fromByte($u); __low2float(__hmul2(pair($h, $h), pair($h, $h)))
    __high2float(__floats2half2_rn($f, $f))""",
    "d": """$d + $d; $d - $d; $d * $d; $d / $d; fma($d, $d, $d); sqrt($d); fmax($d, $d); $f; int($u)
    $l; floor($d); __dadd_$r($d, $d); __dmul_$r($d, $d)""",
    "h": """__hadd_rn($h, $h); __hsub_rn($h, $h); __hmul_rn($h, $h); __hfma($h, $h, $h); __hneg($h)
    __habs($h); __hmax($h, $h); __float2half_$r($f); __int2half_$r($u % 4099); __double2half($d)
    __hfma_relu($h, $h, $h); __high2half(__hadd2_rn(pair($h, $h), pair($h, $h)))""",
    "b": """__hadd_rn($b, $b); __hmul_rn($b, $b); __hmin($b, $b); __float2bfloat16_rn($f)
    __float2bfloat16_rz($f); __hneg($b)""",
}
# Those that every thread of the block must come to. $i is a variable's number, $w a power of two.
TOGETHER = """u$i ^= __shfl_xor_sync(~0u, $u, $w - 1, $w); f$i = __shfl_down_sync(~0u, $f, $u % 7, $w)
    d$i = __shfl_up_sync(~0u, $d, $i + 1, $w); l$i += __shfl_sync(~0u, $l, $u, $w)
    h$i = __shfl_xor_sync(~0u, $h, $w - 1); u$i += __ballot_sync(~0u, $u & 1)
    u$i += __any_sync(~0u, $u % 29 == 0) + 2 * __all_sync(~0u, $u % 29)
    u$i ^= __match_any_sync(~0u, $u % 5); u$i += __reduce_add_sync(~0u, $u)
    u$i += __reduce_max_sync(~0u, int($u)); u$i += amongSome($u & 1, $u)
    u$i += __syncthreads_count($u & 1); u$i += __syncthreads_or($u % 97 == 0)
    u$i += tileSum<$w>($u); u$i += viaVectors($u, $u); u$i += copied($u)
    u$i += warpProduct($u, $u); u$i += tileProduct($u, $u)"""
ALONE = """u$i = $u; u$i += $u; l$i = $l; f$i = $f; f$i = tame($f); d$i = $d; h$i = $h; b$i = $b
    own[$u % 8] = $u; ((char *)own)[$u % 32] = $u; atomicAdd(out + 960 + $u % 8, $u)
    atomicMax((int *)out + 968 + $u % 8, $u); atomicXor(out + 976 + $u % 8, $u)
    atomicInc(out + 984, 77)"""


def choices(table: str) -> list[str]:
    return [form.strip() for form in re.split("[;\n]", table)]


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def fill(self, form: str, depth: int) -> str:
        def part(match: re.Match[str]) -> str:
            if match[1] == "r":
                return self.rng.choice(MODES)
            if match[1] == "i":
                return str(self.rng.randrange(VARIABLES))
            return str(width) if match[1] == "w" else self.expression(match[1], depth)

        width = self.rng.choice((2, 4, 8, 16, 32))
        return re.sub(r"\$(\w)", part, form)

    def expression(self, kind: str, depth: int) -> str:
        if depth == 0 or self.rng.random() < 0.25:
            return f"{kind}{self.rng.randrange(VARIABLES)}"
        return f"({TYPES[kind]})({self.fill(self.rng.choice(choices(FORMS[kind])), depth - 1)})"

    def exchange(self) -> str:
        """A write and a read of shared memory, each with a barrier that may be too weak."""
        writer = self.rng.choice(("t", "95 - t", "t * 5 % 96", "t ^ 3"))
        reader = self.rng.choice((writer, f"({writer}) ^ 1", "(t + 32) % 96", "u0 % 96", "t ^ 9"))
        waits = ["__syncthreads();"] * 12 + ["__syncwarp();", "__syncwarp();", ""]
        first, second = self.rng.choice(waits), self.rng.choice(waits)
        # No store leaves the value that was there, as the two tools count such races differently.
        store = f"tile[{writer}] = ($u << 8) + ++stores;"
        return self.fill(f"{store} {first} u$i += tile[{reader}]; {second}", 1)

    def statements(self, count: int, depth: int, is_together: bool) -> str:
        lines = []
        for _ in range(count):
            chance = self.rng.random()
            if chance < 0.1 and depth > 0:
                arms = [self.statements(2, depth - 1, False) for _ in range(2)]
                lines.append(self.fill("if ($u & 1)", 1) + f" {{ {arms[0]} }} else {{ {arms[1]} }}")
            elif chance < 0.2 and depth > 0:
                stays = is_together and self.rng.random() < 0.5
                trips = "2" if stays else self.fill("$u % 5", 1)
                jump = self.rng.choice(("break", "continue"))
                leave = "" if stays else self.fill(f"if ($u % 3 == 0) {jump};", 1)
                body = self.statements(2, depth - 1, stays)
                lines.append(f"for (int n = {trips}; n > 0; --n) {{ {leave} {body} }}")
            elif chance < 0.3 and is_together:
                lines.append(self.exchange())
            elif chance < 0.45 and is_together:
                lines.append(self.fill(self.rng.choice(choices(TOGETHER)), 1) + ";")
            else:
                lines.append(self.fill(self.rng.choice(choices(ALONE)), 2) + ";")
        return "\n  ".join(lines)


def source(seeds: range) -> str:
    text = f'#include "{HEADER}"\n'
    for seed in seeds:
        body = Generator(seed).statements(12, 2, True)
        text += f'extern "C" __global__ void k{seed}(unsigned *out) {{\n'
        text += f"  BEGIN({seed})\n  {body}\n  END\n}}\n"
    return text


def on_gpu(seeds: range) -> str:
    runs = " ".join(f'run("k{seed}", k{seed});' for seed in seeds)
    with tempfile.TemporaryDirectory() as folder:
        path, program = Path(folder, "kernels.cu"), f"{folder}/kernels"
        path.write_text(source(seeds) + f"int main() {{ {runs} }}\n")
        subprocess.run(
            ["nvcc", "-w", "-arch=sm_90", "-fmad=false", "-o", program, path], check=True
        )
        sums = subprocess.check_output([program], text=True)
        checker = ["compute-sanitizer", "--tool=racecheck", "--print-limit=0", program]
        report = subprocess.run(checker, stdout=subprocess.PIPE, check=False, text=True).stdout
    if "RACECHECK SUMMARY" not in report:
        raise RuntimeError(f"compute-sanitizer did not finish:\n{report[-2000:]}")
    racy = set(re.findall(r"Race reported between .*\b(k\d+)", report))
    rows = (line.split("\t") for line in sums.splitlines())
    return "".join(f"{name}\t{'race' if name in racy else total}\n" for name, total in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("source", "gpu"))
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    seeds = range(args.first, args.first + args.count)
    if args.action == "source":
        print(source(seeds))
        return
    with ThreadPoolExecutor() as pool:
        for rows in pool.map(on_gpu, (seeds[at : at + 125] for at in range(0, len(seeds), 125))):
            print(rows, end="", flush=True)


if __name__ == "__main__":
    main()
