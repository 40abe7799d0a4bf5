// Chromium for a script that Box.BrowserScript runs. Its first argument is the browser's path.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/**
 * Opens a page, whose `finish` fails on any unexpected request, policy violation or console message.
 * @param {(url: string) => boolean} expected Which requests the page may make.
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(expected, options) {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options })).newPage();

  /** @type {string[]} */
  const complaints = [];
  page.on("request", (request) => expected(request.url()) || complaints.push(`request: ${request.url()}`));
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`error: ${error.stack}`));
  await page.addInitScript(() => document.addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective)));

  /** @param {string} selector */
  const texts = (selector) => page.locator(selector).allTextContents();
  return {
    browser,
    page,
    complaints,
    texts,
    /** @param {string} selector */
    text: async (selector) => (await texts(selector)).join("\n"),
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** @param {string} words */
    search: (words) => page.getByRole("searchbox").fill(words),
    /** @param {...string} keys */
    type: (...keys) => keys.reduce((done, key) => done.then(() => page.keyboard.press(key)), Promise.resolve()),
    /** The red in the page's background, from 0 to 255. */
    background: () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor))),
    focusIsOnScreen: () =>
      page.evaluate(() => {
        const box = document.activeElement?.getBoundingClientRect();
        return box && document.activeElement?.contains(document.elementFromPoint(box.x + 9, box.y + 9));
      }),
    /** @param {() => Promise<void>} steps */
    async finish(steps) {
      try {
        await steps();
      } finally {
        await browser.close();
        for (const complaint of complaints) console.error(complaint);
      }
      assert.deepEqual(complaints, []);
    },
  };
}
