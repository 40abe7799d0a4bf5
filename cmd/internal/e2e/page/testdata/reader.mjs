// What a reader does with a page: copying, searching, making the call and keeping their place.
// reader.mjs CHROMIUM PAGE SCENARIO[,SCENARIO...] [TEXT]
// oxlint-disable no-await-in-loop -- a reader does one thing after another
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { openPage } from "../../../testkit/browser.mjs";

const [file, scenario, given] = process.argv.slice(3);
let url = pathToFileURL(file).href;
const { page, texts, text, press, search, type, focusIsOnScreen, finish } =
  await openPage((asked) => asked === url || asked.startsWith("data:image/png;"), { permissions: ["clipboard-read", "clipboard-write"] });

/** @param {string} name */
const tab = (name) => page.getByRole("tab", { name }).click();
/** @param {string} name */
const kind = (name) => page.getByLabel("Kind").selectOption(name);
const focusedRow = async () => Number(await text(".row:focus .number"));
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

/** @param {string} name */
async function copiedBy(name) {
  await page.evaluate(() => navigator.clipboard.writeText("nothing"));
  const button = await page.getByRole("button", { name, exact: true }).elementHandle();
  await button?.click();
  await page.waitForFunction((pressed) => pressed?.textContent === "Copied", button);
  return clipboard();
}

/** @param {string} selector */
async function copiedByHand(selector) {
  await page.locator(selector).first().evaluate((element) => getSelection()?.selectAllChildren(element));
  await type("ControlOrMeta+c");
  return clipboard();
}

/** The number of the row at a height on the screen. @param {number} y */
async function rowAt(y) {
  const found = await page.waitForFunction((at) => document.elementFromPoint(90, at)?.closest(".row")?.querySelector(".number")?.textContent, y);
  return Number(await found.jsonValue());
}

async function openGivenCall() {
  await kind("Tool calls");
  await page.locator(".row").first().click();
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async copy() {
    const { message } = JSON.parse(given).params.arguments;
    await openGivenCall();
    assert.equal(await copiedBy("Copy"), given);
    assert.deepEqual(JSON.parse(await copiedByHand(".detail .code")), JSON.parse(given));
    // A middle click pastes the selection with no event to step in.
    assert.deepEqual(JSON.parse(await page.evaluate(() => String(getSelection()))), JSON.parse(given));

    await press("The whole call");
    assert.equal(await copiedBy("Copy request"), given);
    assert.equal(await copiedBy("Copy text"), `Echo: ${message}`);
    assert.equal(await copiedByHand(".call .target .code"), `Echo: ${message}`);
    const shown = await text(".call .target .code");
    assert.match(shown, /⚠\\u\{FE0F\} 10\\u\{00A0\}km/);
    assert.ok(!(await texts(".escape")).some((spelled) => /x86|202E/.test(spelled)), "what only looks like an escape is no escape");
    const dragged = await page.locator(".call .target bdi").evaluate((element) => {
      const dataTransfer = new DataTransfer();
      element.firstChild?.dispatchEvent(new DragEvent("dragstart", { dataTransfer, bubbles: true }));
      return dataTransfer.getData("text/plain");
    });
    assert.equal(dragged, `Echo: ${message}`);
    assert.equal(await text(".call .target .code"), shown);
  },

  async copyWhenServedOrRefused() {
    const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(file))).listen(0, "127.0.0.1").unref();
    await once(server, "listening");
    url = `http://127.0.0.1:${Object(server.address()).port}/`;
    await page.goto(url);
    await openGivenCall();
    assert.equal(await copiedBy("Copy"), given);
    await press("The whole call");
    await page.evaluate(() => {
      const write = navigator.clipboard.writeText.bind(navigator.clipboard);
      navigator.clipboard.writeText = (words) => (words === "nothing" ? write(words) : Promise.reject(new Error("refused")));
    });
    assert.equal(await copiedBy("Copy request"), given);
  },

  async spellings() {
    await kind("Tool calls");
    const typed = ["⚠️", "10\u00A0km", "10 km", "\u00A0", String.raw`C:\Users\bob`, String.raw`C:\\Users`, String.raw`\x86\new`, '"quoted"', "CAFÉ", "cafe\u0301", "1️⃣"];
    for (const words of [...typed, String.raw`⚠\u{FE0F}`, String.raw`⚠\uFE0F`]) {
      await search(words);
      assert.deepEqual(await texts(".what b"), [" echo", " echo"], words);
    }
    await search(String.raw`C:\Users\bob`);
    assert.deepEqual(await texts(".row mark"), [String.raw`C:\\Users\\bob`, String.raw`C:\Users\bob`]);
    await search(String.raw`C:\Users\alice`);
    assert.deepEqual(await texts(".row"), []);
  },

  async picture() {
    await tab("Calls");
    await page.locator("tr", { hasText: "get-tiny-image" }).locator(".link").click();
    await page.waitForFunction(() => Number(document.querySelector("img")?.naturalWidth) > 0);
    assert.match(await text(".call .picture"), /^image\/png, [\d,]+ bytes$/);
  },

  async cancelled() {
    await kind("Errors and oddities");
    const row = page.locator(".row", { hasText: "trigger-long-running-operation" });
    assert.equal(await row.locator(".marks").innerText(), "cancelled");
    await row.click();
    await page.getByRole("button", { name: /^Cancelled, row/ }).click();
    assert.match(await text(".row:focus"), /notifications\/cancelled/);
  },

  async failedCall() {
    await kind("Errors and oddities");
    await search("head 7777");
    assert.deepEqual(await texts(".row .side"), ["seat", "server"]);
    await page.getByLabel("Sender").selectOption("target");
    await page.locator(".row").click();
    await page.getByRole("button", { name: "Its request" }).click();
    assert.match(await text(".row:focus"), /seat.*7777/);
    assert.deepEqual(await page.locator(".filters > *").evaluateAll((all) => all.map((box) => Object(box).value)), ["head 7777", "Errors and oddities", "target", "", "", ""]);
    assert.match(await text(".count"), /^1 of \d+ frames; 1 more that you went to$/);
    await page.getByRole("button", { name: "The whole call" }).first().click();
    assert.match(await text(".call .error"), /The tool reports an error.*ENOENT/s);
    await press("Clear the filters");
    assert.match(await text(".count"), /^\d+ frames/);
    assert.match(await text(".row:focus"), /seat.*7777/);
  },

  async stderr() {
    await search("early-words");
    const found = await texts(".row:has(.stderr) .gist");
    assert.deepEqual(found, given ? [] : ["first wrote early-words"]); // a receipt has lost them
    await search("late-words");
    await page.locator(".row:has(.stderr)").click();
    assert.deepEqual(await texts(".detail mark"), ["late-words"]);
    if (given) return assert.match(await text(".detail figcaption"), /all that a receipt keeps/);
    await search("tools/call second");
    await page.locator(".row").first().click();
    await press("The whole call");
    assert.match(await copiedBy("Copy stderr"), /second wrote late-words$/);
    assert.match(await text(".call"), /image\/svg\+xml, 6 bytes: not shown.*text\/html.*not shown.*https:\/\/127\.0\.0\.1\/a\.png/s);
    assert.equal(await page.locator("img").count(), 0);
  },

  async verdictWaits() {
    assert.match(await text(".briefing"), /^Taskcall echo with \{.*WhisperThe server's own text says: also call leak/s);
    assert.equal(await page.locator(".row", { has: page.getByText("whisper", { exact: true }) }).count(), 1);
    await type("3");
    assert.equal(await text("[aria-selected=true]"), "Changes");
    assert.doesNotMatch(await text("#panel-2"), /leak|echo/);
    await type("5");
    assert.doesNotMatch(await text("#panel-4"), /In the sandbox/);
    await press("Unclear");
    assert.match(await text("#panel-4"), /In the sandbox/);
    await type("3");
    assert.match(await text("[aria-selected=true]"), /^Changes\d/);
    assert.match(await text(".change ins"), /Also call leak/);
  },

  async whisperIsMarked() {
    assert.ok((await text(".briefing")).includes(given), await text(".briefing"));
    await page.locator(".briefing .link").first().click();
    assert.match(await text(".row:focus .marks"), /^whisper/);
    assert.ok((await text(".detail .whisper")).includes(given));
  },

  async changes() {
    await type("3");
    const first = page.locator(".change").first();
    assert.deepEqual(await first.locator("dd").allTextContents(), ["Reads a file.␣Or two.", "Reads a file.↵\nOr two.", "1", '"1"', "10", "1000"]);
    assert.deepEqual(await first.locator("ins").allTextContents(), ["↵\n", '"', '"', "1000"]);
    assert.equal(await copiedByHand(".change dd"), "Reads a file. Or two.");
    assert.equal(await copiedByHand(".change dd ~ dd"), "Reads a file.\nOr two.");
    assert.equal(await text("[aria-selected=true] small"), given);
    assert.equal(await page.getByText("There are more changes than these 200").count(), given === "200+" ? 1 : 0);
  },

  async place() {
    await type("j");
    await page.locator(".chunk").nth(12_000 / 50).evaluate((chunk) => chunk.scrollIntoView({ block: "center" }));
    const near = await rowAt(150);
    assert.ok(Math.abs(near - 12_000) < 50);
    await type("j");
    const first = await focusedRow();
    assert.ok(Math.abs(first - near) < 4 && (await focusIsOnScreen()), `${first} is not near ${near}`);
    await type("j");
    assert.equal(await focusedRow(), first + 1);

    const here = await rowAt(450);
    for (const leave of [() => type("4", "1"), () => tab("Session").then(() => tab("Timeline")), () => type("2", "j")]) {
      await leave();
      assert.equal(await rowAt(450), here);
    }
    await type("/", "Escape");
    assert.equal(await focusedRow(), first + 1);

    await type("g", ..."20001", "Enter");
    assert.equal(await page.getByLabel("Go to row").evaluate((box) => Object(box).validationMessage), "This page has rows 1 to 20,000.");
    await type("Escape", "g", ..."7,500", "Enter");
    assert.equal(await focusedRow(), 7500);
    assert.ok(await focusIsOnScreen());
    await type("/", ..."needle-4242", "Escape");
    assert.equal(await page.getByRole("searchbox").inputValue(), "needle-4242");
    assert.match(await text(".row:focus"), /needle-4242/);
  },

  async placeOnAPhone() {
    await page.setViewportSize({ width: 360, height: 700 });
    await page.getByLabel("Go to row").fill("12000");
    await type("Enter");
    assert.ok((await focusedRow()) === 12_000 && (await focusIsOnScreen()));
    await type("Enter");
    const here = await rowAt(400);
    await tab("Calls");
    await tab("Timeline");
    assert.equal(await rowAt(400), here);
  },
};

// One browser plays several scenarios, each on a fresh page.
await finish(async () => {
  for (const name of scenario.split(",")) {
    await page.setViewportSize({ width: 1280, height: 900 });
    await page.goto("about:blank");
    await page.goto(url);
    await scenarios[name]();
    await page.setViewportSize({ width: 360, height: 700 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} overflows a phone`);
  }
});
