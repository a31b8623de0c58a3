import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { comment, fileName, folder, report } from "./project.js";

const path = join(folder, "report.html");
writeFileSync(path, report("html"));
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());
const page = await browser.newPage();
const requests = [];
page.on("request", (request) => requests.push(request.url()));
await page.goto(pathToFileURL(path).href);

test("the page needs no other file", () => assert.equal(requests.length, 1));

test("source text and file names stay text", async () => {
  assert.equal(await page.locator("script, i").count(), 0);
  assert.ok((await page.locator("#k1 .flagged").innerText()).includes(comment));
  assert.equal(await page.locator("#k1 .path").innerText(), fileName);
});

test("kernels are ranked by time saved, and the clean ones are folded away", async () => {
  assert.deepEqual(await page.locator(".ranking a:visible").allInnerTexts(), ["strided", "columns"]);
  assert.equal(await page.locator("#clean > summary").innerText(), "1 kernel without findings");
  assert.ok(await page.locator("#k3").isHidden());
});

test("traffic is drawn beside the ideal, with the waste apart", async () => {
  const row = page.locator("#k1 .traffic tr", { hasText: "L2 writes" });
  // 100,000 warps write 32 sectors each, where 4 would do.
  assert.deepEqual(await row.locator(".number").allInnerTexts(), ["100 MB", "13 MB"]);
  const width = async (n) => (await row.locator(".flow div").nth(n).boundingBox()).width;
  assert.ok(Math.abs((await width(1)) / (await width(0)) - 7) < 0.5);
});

test("lanes are drawn over sectors and banks, and the verdict is in words too", async () => {
  const drawn = (kernel, shape) =>
    page.locator(`${kernel} details[open] use`).evaluate((use, selector) => {
      const shapes = document.querySelector(use.getAttribute("href")).querySelectorAll(selector);
      return [...shapes].map((each) => each.textContent);
    }, shape);
  assert.equal((await drawn("#k1", "rect.cell")).length, 32);
  assert.deepEqual(await drawn("#k2", "text.clash"), ["×32"]);
  assert.match(await page.locator("#k1 details[open] summary").innerText(), /above ideal.*32\/4/);
});

test("the keyboard reaches a kernel and opens its picture", async () => {
  await page.locator("#clean > summary").focus();
  for (const key of ["Enter", "Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.ok(await page.locator("#k3 figure").isVisible());
});

test("it follows the screen's scheme", async () => {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const [ink, paper] = await page.evaluate(() => {
      const { color, backgroundColor } = getComputedStyle(document.body);
      return [color, backgroundColor].map((rgb) => Number(rgb.match(/\d+/g)[1]));
    });
    assert.ok((colorScheme === "light" ? paper - ink : ink - paper) > 180);
  }
});
