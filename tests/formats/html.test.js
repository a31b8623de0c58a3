import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser.js";
import { comment, fileName, folder, report } from "./project.js";

const path = join(folder, "report.html");
writeFileSync(path, report("html"));
const address = pathToFileURL(path).href;
const browser = await launchBrowser(false);
after(() => browser.close());
const page = await browser.newPage();
const requests = [];
page.on("request", (request) => requests.push(request.url()));
await page.goto(address);

/** The text of each match that can be seen. */
const shown = (selector, of = page) =>
  of.$$eval(selector, (all) => all.filter((each) => each.checkVisibility()).map((each) => each.innerText));

test("the page needs no other file", async () => {
  // Firefox loads a font of its own from a data URL.
  assert.deepEqual(requests.filter((each) => each !== address && !each.startsWith("data:")), []);
  assert.deepEqual(await page.$$("link, [src], [href]:not([href^='#'])"), []);
});

test("source text and file names stay text", async () => {
  assert.deepEqual(await page.$$("script, i"), []);
  assert.ok((await shown("#k1 .flagged"))[0].includes(comment));
  assert.ok((await shown("#k1 .path"))[0].startsWith(`${fileName}:3:`));
});

test("kernels are ranked by time saved, and the clean ones are folded away", async () => {
  assert.deepEqual(await shown(".ranking a"), ["strided", "columns"]);
  assert.deepEqual(await shown("#clean > summary"), ["1 kernel without findings"]);
  assert.equal(await page.$eval("#k3", (kernel) => kernel.checkVisibility()), false);
});

test("traffic is drawn beside the ideal, with the waste apart", async () => {
  const { numbers, widths } = await page.$$eval("#k1 .traffic tr", (rows) => {
    const row = rows.find((each) => each.innerText.includes("L2 writes"));
    return {
      numbers: [...row.querySelectorAll(".number")].map((each) => each.innerText),
      widths: [...row.querySelectorAll(".flow div")].map((each) => each.getBoundingClientRect().width),
    };
  });
  // 100,000 warps write 32 sectors each, where 4 would do.
  assert.deepEqual(numbers, ["100 MB", "13 MB"]);
  assert.ok(Math.abs(widths[1] / widths[0] - 7) < 0.5);
});

test("lanes are drawn over sectors and banks, and the verdict is in words too", async () => {
  const drawn = (kernel, shape) =>
    page.$eval(`${kernel} .finding use`, (use, selector) => {
      const shapes = document.querySelector(use.getAttribute("href")).querySelectorAll(selector);
      return [...shapes].map((each) => each.textContent);
    }, shape);
  assert.equal((await drawn("#k1", "rect.cell")).length, 32);
  assert.deepEqual(await drawn("#k2", "text.clash"), ["×32"]);
  assert.match((await shown("#k1 .finding"))[0], /32 sectors per request where 4/);
  await page.click("#k1 .lines > summary");
  assert.match((await shown("#k1 .lines details > summary"))[0], /above ideal.*32\/4/);
});

test("a finding has one picture and its fix as a diff, and remarks are folded away", async (context) => {
  const text = `__global__ void pieces(float *out) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  out[i] = 1; ${comment}
  out[i + 1] = 2;
  out[i + 2] = 3;
  out[i + 3] = 4;
}
__global__ void gather(float *out, const int *index) { out[index[threadIdx.x]] = 0; }
template <class F> __global__ void entry(F f) { f(); }
void one(float *p) { entry<<<1, 32>>>([=] __device__() { p[threadIdx.x] = 0; }); }
void two(float *p) { entry<<<1, 32>>>([=] __device__() { p[threadIdx.x] = 1; }); }
void run(float *p) { pieces<<<65536, 256>>>(p); }
`;
  writeFileSync(path, report("html", text, ["--show-fixes", "--code", "source"]));
  const other = await browser.newPage();
  context.after(() => other.close());
  await other.goto(address);
  assert.equal((await other.$$("#k1 figure")).length, 1);
  assert.ok((await shown("#k1 .diff .removed", other)).includes(`-  out[i] = 1; ${comment}`));
  assert.notDeepEqual(await shown("#k1 .diff .added", other), []);
  assert.deepEqual(await other.$$("script"), []);
  assert.deepEqual(await shown(".ranking a", other), ["pieces"]);
  assert.deepEqual(await shown(".group > summary", other), ["1 kernel with only remarks", "2 kernels without findings"]);
  assert.deepEqual(await shown(".remark", other), []);
});

test("the keyboard reaches a kernel and opens its picture", async () => {
  await page.focus("#clean > summary");
  for (const key of ["Enter", "Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal((await shown("#k3 figure")).length, 1);
});

test("it follows the screen's scheme", async (context) => {
  const contrast = (of) =>
    of.evaluate(() => {
      const { color, backgroundColor } = getComputedStyle(document.body);
      const [ink, paper] = [color, backgroundColor].map((rgb) => Number(rgb.match(/\d+/g)[1]));
      return paper - ink;
    });
  assert.ok((await contrast(page)) > 180);

  const darkBrowser = await launchBrowser(true);
  context.after(() => darkBrowser.close());
  const dark = await darkBrowser.newPage();
  await dark.goto(address);
  assert.ok((await contrast(dark)) < -180);
});
