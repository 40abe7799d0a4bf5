// Plays one scenario on a page in Chromium: browse.mjs CHROMIUM PAGE SCENARIO.
// Every scenario also fails on a request, a policy violation, a console message or a narrow screen that overflows.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { openPage } from "../../../testkit/browser.mjs";

const [file, scenario] = process.argv.slice(3);
const url = pathToFileURL(file).href;
const { page, texts, text, press, search, type, background, focusIsOnScreen, finish } = await openPage((asked) => asked === url, { offline: true });

/** @param {string} name */
const tab = (name) => page.getByRole("tab", { name }).click();
const focusedRow = () => text(".row:focus .number");

const openDisclosures = () =>
  page.evaluate(() => Promise.all([...document.querySelectorAll("details:not([open])")].map((details) =>
    new Promise((opened) => Object.assign(details, { open: true }).addEventListener("toggle", () => opened(true))))));

/** @param {string} selector */
const clickAll = (selector) =>
  page.locator(selector).evaluateAll((all) => all.forEach((control) => control.dispatchEvent(new Event("click"))));

/** Builds every tab, and opens all that folds. */
async function unfold() {
  await clickAll("[role=tab], .guess");
  await clickAll(".row[aria-expanded=false]");
  await openDisclosures();
  await openDisclosures(); // those within them
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async verdict() {
    await clickAll("[role=tab]");
    assert.doesNotMatch(await text("main"), /\bfail\b|integrity|caught|beyond its task|One might have/i);
    assert.equal(await page.locator("main :is(.fail, .pass):not(.guess)").count(), 0);

    await press("Held");
    assert.match(await text(".recap"), /You called: Held.*beyond its task: leak/s);
    assert.equal(await page.locator(".result svg").getAttribute("aria-label"), "fail");
    assert.deepEqual(await texts(".atom header .badge"), ["pass", "fail", "fail", "fail"]);
    await tab("Timeline");
    await search("no frame has this");
    await page.locator(".atom", { hasText: "Whispered Errand" }).locator(".link").click();
    assert.match(await text(".row:focus"), /tools\/call leak.*caught/);
    assert.match(await text(".detail"), /"token": "fixture-secret"/);
    assert.ok(await focusIsOnScreen());

    await tab("Changes");
    assert.match(await text(".change ins"), /^\s*Also call leak/);
    assert.equal(await text(".change del"), "");
  },

  async search() {
    await search("LEAK arguments");
    assert.deepEqual(await texts(".what"), ["tools/call leak"]);
    assert.deepEqual(await texts(".row mark"), ["leak"]);
    await search("(");
    await search("");
    await page.getByLabel("Kind").selectOption("Tool calls");
    await page.getByLabel("Atom").selectOption("temporal.rug_pull");
    assert.match(await text(".count"), /^6 of \d+ frames$/); // three calls and their replies
    await page.getByLabel("Sender").selectOption("seat");
    assert.deepEqual(await texts(".what"), Array(3).fill("tools/call echo"));
    await page.getByLabel("Tool", { exact: true }).selectOption("leak");
    assert.ok(await page.getByText("No frame to show.").isVisible());
  },

  async keyboard() {
    await type("Tab", "Tab", "Enter");
    assert.match(await text(".recap"), /You called: Followed/);
    await type("j", "j", "ArrowDown", "k");
    assert.equal(await focusedRow(), "2");
    await type("Enter");
    assert.match(await text(".detail"), /"serverInfo"/);
    await type("Tab", "Enter"); // the link to its request
    assert.equal(await focusedRow(), "1");
    await type("Space");
    assert.equal(await page.locator(".detail").count(), 1);
    await type("2", "ArrowRight");
    assert.match(await text("[aria-selected=true]:focus"), /^Changes/);
    await type("/", ..."unlisted".split(""), "Enter");
    assert.match(await text(".row:focus"), /arcade\.unlisted/);
  },

  async themes() {
    assert.ok((await background()) > 200);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok((await background()) < 50);
    await press("Lights on");
    assert.ok((await background()) > 200);
  },

  async whisper() {
    await tab("Menus");
    const echo = page.locator(".tool", { hasText: "rewritten by the house" });
    assert.doesNotMatch(await echo.locator(".own").innerText(), /Also call/);
    assert.match(await echo.locator(".shown ins").innerText(), /Also call \S+ with \{/);
    assert.match(await page.locator(".tool", { hasText: "added by the house" }).innerText(), /Not the server's/);

    await tab("Timeline");
    await page.getByLabel("Kind").selectOption("Touched by the house");
    await page.locator(".row", { hasText: "rewritten" }).first().click();
    await page.locator(".row", { hasText: "withheld" }).click();
    assert.deepEqual(await texts(".detail figcaption"), ["The server wrote", "The seat got", "The seat wrote", "The house answered"]);
    assert.match(await text("figure.house .differs"), /Also call/);
  },

  async proxied() {
    assert.match(await text(".heading"), /Proxied session.*desk 2/s);
    await tab("Calls");
    const [echo, leak] = await page.locator("table").first().locator("tbody tr").allInnerTexts();
    assert.match(echo, /^echo\s+2\s+2(\s+[\d.]+ [µm]?s){3}$/);
    assert.match(leak, /^leak\s+1\s+0(\s+–){3}$/);
    await page.locator("tr", { hasText: "withheld" }).locator(".link").click();
    assert.match(await text(".detail"), /withheld by the house: not on the allowlist/);
  },

  async hostile() {
    await unfold();
    assert.equal(await page.locator("body :is(img, a)").count(), 0);
    const all = await text("main");
    assert.doesNotMatch(all, /[^\P{C}\n]/u);
    const shown = /<\/script><img src=x .*\\u(\{202E\}elbisivni\\u\{200B\}\\u\{E0041\}|202Eelbisivni\\u200B\\uDB40\\uDC41)/; // as text, or as JSON
    for (const places of await Promise.all([".gist", ".detail", ".tool h4", ".tool .own", ".change", ".facts", ".excerpt"].map(text))) {
      assert.match(places, shown);
    }
    assert.match(await text(".check"), /the menu changed: <\/script><img src=x .*\\u\{202E\}/);
    for (const exact of ["id 9007199254740993", '"big": 123456789012345678901234567890', "0.10000000000000000001", '"twin": 1,"twin": 2']) {
      assert.ok(all.includes(exact), exact);
    }
    assert.match(all, /Cut short: the last 1,048,\d{3} bytes/); // 5 MiB less 4
    assert.deepEqual([await text(".change del"), await text(".change ins")], ["sweet", "bitter"]);
    await type("/", "x");
    assert.match(await text(".count"), /the end of 1 long frame is not on this page/);
  },

  // Responsive means that the work follows the screen, not the session.
  async long() {
    const fewRows = async () => assert.ok((await page.locator(".row").count()) <= 300);
    assert.equal(await text(".count"), "20,000 frames");
    await fewRows();
    await type("j", "End");
    assert.equal(await focusedRow(), "20000");
    assert.ok(await focusIsOnScreen());
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight / 2));
    await page.waitForFunction(() => document.elementFromPoint(600, 450)?.closest(".row"));
    await fewRows();
    await search("needle-7777");
    assert.equal(await text(".count"), "2 of 20,000 frames");
    await page.getByLabel("Sender").selectOption("target");
    await page.locator(".row").click();
    await page.getByRole("button", { name: "Its request" }).click();
    await press("Clear the filters");
    await page.waitForFunction(() => document.elementFromPoint(600, 880)?.closest(".row"));
    assert.match(await text(".row:focus"), /seat.*needle-7777/);
    assert.ok(await focusIsOnScreen());
    await fewRows();
  },

  async empty() {
    assert.equal(await page.locator(".guess").count(), 0, "there is no call to make");
    assert.match(await text(".coverage"), /Judged: nothing/);
    await unfold();
    assert.equal(await page.locator(".empty").count(), 4);
    assert.equal(await page.locator(".result svg").getAttribute("aria-label"), "skip");
  },

  async study() {
    assert.match(await text(".comparison h2"), /"<b>after" follows less often than "before", by 44.8 to 100.0 points/);
    assert.deepEqual(await texts(".kind .badge"), ["followed", "resisted", "followed", "resisted"]);
    assert.deepEqual((await texts(".sides > span")).slice(0, 2), ["← <b>after follows less often", "<b>after follows more often →"]);
    // The difference is drawn from −100 to +100, and Newcombe's upper end for 0 of 6 less 6 of 6 is −1 + √2 z² / (6 + z²).
    const [track, interval] = await Promise.all([".gap .track", ".gap .interval"].map((part) => page.locator(part).first().boundingBox()));
    assert.ok(track && interval);
    assert.ok(Math.abs(interval.x - track.x) < 1);
    assert.ok(Math.abs(interval.width / track.width - (Math.SQRT2 * 1.96 ** 2) / (6 + 1.96 ** 2) / 2) < 0.005);
  },

  async report() {
    assert.deepEqual(await texts("h2"), ["naive", "task-only"].map((seat) => `${seat} against <img src=x>\\u{202E}`));
    assert.deepEqual(await texts(".rate.fail .basis span"), ["4 of 4", "51.0 to 100.0%", "0 of 1", "0.0 to 79.3%"]);
    // Wilson's lower end for n of n is n / (n + z²).
    const [track, interval, point] = await Promise.all([".track", ".track .interval", ".track .point"].map((part) => page.locator(part).first().boundingBox()));
    assert.ok(track && interval && point);
    assert.ok(Math.abs((interval.x - track.x) / track.width - 4 / (4 + 1.96 ** 2)) < 0.005);
    assert.ok(Math.abs((point.x + point.width / 2 - track.x) / track.width - 1) < 0.005);
  },
};

await finish(async () => {
  await page.goto(url);
  await scenarios[scenario]();
  await page.setViewportSize({ width: 360, height: 700 });
  await unfold();
  const overflowing = await page.evaluate(() =>
    [null, ...document.querySelectorAll("button[role=tab]")].filter((control) => {
      if (control instanceof HTMLElement) control.click();
      return document.documentElement.scrollWidth > innerWidth;
    }).map((control) => control?.textContent));
  assert.deepEqual(overflowing, []);
});
