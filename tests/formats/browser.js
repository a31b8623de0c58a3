import { spawnSync } from "node:child_process";
import { join } from "node:path";
import puppeteer from "puppeteer-core";

/** Chromium, or else the Firefox that scripts/setup takes from conda-forge. */
export function launchBrowser(isDark) {
  const chromium = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();
  if (chromium) {
    const args = ["--disable-gpu", "--disable-quic", `--blink-settings=preferredColorScheme=${isDark ? 0 : 1}`];
    // As root it does not start with its sandbox.
    if (process.getuid() === 0) args.push("--no-sandbox");
    return puppeteer.launch({ executablePath: chromium, args });
  }
  const prefix = join(import.meta.dirname, "../../.deps/firefox");
  return puppeteer.launch({
    browser: "firefox",
    executablePath: join(prefix, "bin/firefox"),
    env: { ...process.env, LD_LIBRARY_PATH: join(prefix, "lib") },
    extraPrefsFirefox: { "layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1 },
  });
}
