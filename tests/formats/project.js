// A small project whose names and comments would break a format that did not escape them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const fileName = `<i>größe, 100%: "a".cu`;
export const comment = "/* größe </script><script>document.title = 'run'</script> &amp; */";
export const source = `__global__ void clean(float *p) { p[threadIdx.x] = 0; }
__global__ void strided(float *out, const float *in) {
  ${comment} out[threadIdx.x * 8] = in[threadIdx.x];
}
__global__ void columns(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.x];
  __nvvm_bar_sync(0);
  out[threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
void run(float *p, float *q) {
  clean<<<1, 32>>>(p);
  strided<<<10000, 320>>>(p, q);
  columns<<<1, dim3(32, 32)>>>(p);
}
`;

export const folder = mkdtempSync(join(tmpdir(), "warplint-"));
after(() => rmSync(folder, { recursive: true }));

export function report(format, text = source, options = []) {
  writeFileSync(join(folder, fileName), text);
  const prelude = new URL("../lit/Inputs/tiny_cuda.cuh", import.meta.url);
  const flags = ["-nocudainc", "-include", decodeURIComponent(prelude.pathname)];
  const run = spawnSync(
    process.env.WARPLINT,
    [fileName, "--no-cache", "--format", format, ...options, "--", ...flags],
    { cwd: folder, encoding: "utf8", env: { ...process.env, GITHUB_WORKSPACE: folder } },
  );
  assert.equal(run.status, 1, run.stderr);
  return run.stdout;
}
