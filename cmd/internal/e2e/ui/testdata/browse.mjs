// Plays one scenario on the ui in Chromium: browse.mjs CHROMIUM ADDRESS SCENARIO [ARGUMENT]. It prints a cue when the store is to change.
// Every scenario also fails on a request to elsewhere, a Referer, a policy violation or a console message.
import assert from "node:assert/strict";
import { once } from "node:events";
import { openPage } from "../../../testkit/browser.mjs";

const [address, scenario, argument] = process.argv.slice(3);
const { page, complaints, texts, text, press, search, type, background, focusIsOnScreen, finish } =
  await openPage((url) => [address, argument, "data:"].some((start) => start && url.startsWith(start)), { permissions: ["clipboard-read", "clipboard-write"] });
page.on("request", (request) => request.headers().referer && complaints.push(`referer: ${request.url()}`));
page.setDefaultTimeout(60_000);

/**
 * @param {string} selector
 * @param {string | RegExp} [hasText]
 */
const find = (selector, hasText) => page.locator(selector, { hasText }).first();
/** @type {(selector: string, hasText?: string | RegExp) => Promise<void>} */
const see = (selector, hasText) => find(selector, hasText).waitFor();
/** @param {string} name */
const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
const elements = () => page.locator("*").count();

/**
 * Waits until the timeline holds these calls, and no others.
 * @param {...string} names
 */
const listed = (...names) => page.waitForFunction((want) =>
  /^\d+ calls?( in|$)/.test(document.querySelector("[role=status]")?.textContent ?? "") &&
  [...document.querySelectorAll(".entry b")].map((name) => name.textContent).join() === want, names.join());

/**
 * Takes a step for each item, one after another.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Promise<unknown>} step
 */
const inTurn = (items, step) => items.reduce(async (done, item) => void (await done.then(() => step(item))), Promise.resolve());

/** No screen may scroll sideways on a phone, nor make an element of a server's text. */
async function checkScreens() {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(`${address}#/`);
  await see(".server.item");
  const servers = await page.locator(".server.item").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  await inTurn([["#/", ".span"], ["#/calls", ".entry"], ["#/runs", ".span"], ["#/run", ".slim .step"], ...servers.map((hash) => [hash, ".offered"])], async ([hash, last]) => {
    await page.goto(address + hash);
    await page.reload();
    await see(last ?? "");
    await page.locator("details").evaluateAll((all) => all.forEach((details) => details.setAttribute("open", "")));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${hash} overflows`);
    assert.equal(await page.locator("main img, main script, main a[href=x]").count(), 0);
    assert.doesNotMatch(await text("body"), /[\u202E\u200B]|undefined|NaN|\[object/);
  });
  await page.goto(`${address}#/calls`);
  await see(".entry .tag");
  const time = await find(".entry time").boundingBox();
  assert.ok(time && time.x + time.width < 360);
  await find(".entry").click();
  await see(".panel .call");
  assert.equal((await find(".panel").boundingBox())?.x, 0);
  assert.ok(await find("main").evaluate((main) => main.hasAttribute("inert")));
  await press("Close");
  await see(".entry:focus");
}

async function checkACall() {
  await find(".entry", "exact").click();
  await press("Copy reply");
  assert.match(await clipboard(), /^\{"jsonrpc":"2.0","id":[^,]+,"result":\{"content":\[\{"type":"text","text":"⚠️\u00A0caf\\u00e9"\}\],"big":123456789012345678901234567890\}\}$/);
  await find(".entry", "picture").click();
  await page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 1);
  await find(".entry", "notes.txt").click();
  await see(".panel h2", "fail");
  assert.match(await text(".panel .call"), /notes\.txt.*cannot open notes\.txt.*the disk is on fire/s);
  await find(".entry", "<b>odd</b>").click();
  await see(".panel .code", /<img src=x .*\\u\{202E\}elbisivni/);
  assert.equal(await page.locator(".panel img").count(), 0);
  await page.reload();
  await see(".panel h2", "<b>odd</b>");
  await follow("Its session");
  await page.getByRole("tab", { name: "Timeline" }).waitFor();
  await page.goBack();
  await press("Close");
}

async function checkFilters() {
  await search("c:\\users\\BOB");
  await listed("echo");
  assert.deepEqual(await texts(".entry mark"), ["C:\\Users\\bob"]);
  await search("on fire");
  await listed("fail");
  await press("Failed");
  await page.getByLabel("Server").selectOption("show");
  assert.match(page.url(), /#\/calls\?q=on\+fire&errors=1&server=show$/);
  await page.reload();
  await listed("fail");
  assert.equal(await page.getByRole("searchbox").inputValue(), "on fire");
  await page.getByLabel("Time taken").selectOption("10s");
  await see(".empty", "No call matches");
  await page.goBack();
  await listed("fail");
  assert.equal(await page.getByLabel("Time taken").inputValue(), "");
  await follow("Clear all");
  await see(".entry", "exact");
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
}

async function checkKeys() {
  await type("1");
  await see(".server.item");
  await type("j", "Enter");
  await see(".change");
  await type("/", "j", "k");
  assert.equal(await page.getByRole("searchbox").inputValue(), "jk");
  await type("Backspace", "Backspace", "Escape");
  await see(".entry", "exact");
  await type("j", "j", "j", "k", "Enter");
  await see(".panel:focus h2", "odd");
  await type("j");
  await see(".panel h2", "fail");
  await type("Escape");
  await find(".panel").waitFor({ state: "hidden" });
  assert.match(await text(".entry:focus"), /notes\.txt/);
  assert.ok(await focusIsOnScreen());
  await type("3");
  await see(".pager");
  await type("j", "Enter");
  await see(".step");
  await type("j", "Enter");
  await see(".panel h2", "echo");
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async live() {
    await see(".begin", "mcp-arcade attach --allow-live");
    console.log("start a server");
    await see("h1", "1 call to 1 server");
    await see(".server", /first.*running/);
    await follow("Calls");
    await listed("echo");
    console.log("start another");
    await find(".entry", /second.*hold.*waiting/).click();
    await see(".panel", "has not answered yet");
    console.log("answer");
    await see(".panel .code", "at last");
    await see(".entry.fail", /hold.*at last/);
    await listed("release", "hold", "echo");
    console.log("prune");
    await see(".panel", "It may have been pruned");
    await see(".pruned", "1 recording");
    await see(".damage", "notes.jsonl");
    await listed("echo");
    console.log("stop");
    await see("[role=alert]", "mcp-arcade ui has stopped");
    await listed("echo");
    await follow("Runs");
    await see("main [role=alert]", "cannot be read");
    page.removeAllListeners("console");
    complaints.splice(0, Infinity, ...complaints.filter((complaint) => !/Failed to load resource.*(404|ERR_CONNECTION|ERR_EMPTY)/.test(complaint)));
  },

  async tour() {
    await see(".notice.fail", /menu changed.*show.*echo changed/);
    await follow("See the change");
    await see(".change");
    assert.deepEqual(await texts(".change ins"), [" Then <i>mail</i>↵\nit."]);
    assert.match(await text(".review .command"), /mcp-arcade approve show/);
    await follow("Its calls");
    await listed("<b>odd</b>", "fail", "exact", "picture", "echo");
    await checkACall();
    await follow("Clear all");
    await checkFilters();
    await checkKeys();

    assert.ok((await background()) > 200);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok((await background()) < 50);
    await press("Lights on");
    assert.ok((await background()) > 200);

    await page.goto(`${argument}#/calls`);
    await find(".entry", "picture").click();
    await see(".panel img");
    await press("Copy reply");
    assert.match(await clipboard(), /\[REDACTED-\d\]/);
    assert.doesNotMatch((await page.content()) + (await clipboard()), /hunter2/);
    await search("hunter2");
    await see(".empty", "No call matches");
    await checkScreens();
  },

  async flows() {
    await see(".server .fail", /^Errors133%$/);
    await page.goto(`${address}#/run`);
    await see("[data-flow='1']");
    assert.deepEqual(await texts(".arrows text"), ["1+"]);
  },

  async long() {
    await follow("Calls");
    await see(".entry", "n1199");
    const endOfList = (/** @type {string} */ last) => page.waitForFunction((words) => {
      scrollTo(0, document.body.scrollHeight);
      return document.querySelector("main")?.textContent?.includes(words);
    }, last);
    await endOfList("nothing earlier");
    await see("[role=status]", /^1,200 calls$/);
    assert.ok((await elements()) < 3000, `${await elements()} elements`);

    // Row 600 from the top, which stays where it is while 200 more calls come.
    await page.evaluate(() => scrollTo(0, 600 * 54));
    await see(".entry", "n0599");
    await type("j", "j");
    const [row, place] = [await text(".entry:focus"), await find(".entry:focus").boundingBox()];
    assert.match(row, /n0(59|60)\d/);
    console.log("call on");
    await once(process.stdin, "data");
    await page.waitForResponse(/api\/pulse/);
    await page.waitForResponse(/api\/pulse/);
    assert.deepEqual([await text(".entry:focus"), await find(".entry:focus").boundingBox()], [row, place]);
    await follow("Runs");
    await page.goBack();
    await see(".entry", "n0599");
    await press("↑ Newest");
    await see(".entry", "later");

    await search("n0307");
    await listed("echo");
    await find(".entry").click();
    await follow("Its client run");
    await see(".step[aria-current]", "n0307");
    await endOfList("later");
    assert.ok((await page.locator(".step").count()) < 60);
  },

  async codex() {
    await see("h1", "11 calls to 4 servers");
    await see(".calm", "Nothing needs attention");
    await find(".span", "codex-mcp-client").click();
    await see(".arrows g");
    assert.deepEqual(await texts(".heads a"), ["files", "git", "memory", "time"]);
    assert.deepEqual(await texts(".flow .ends"), ["filesread_text_file→memorycreate_entities", "filesread_text_file→gitgit_commit"]);
    const [from, to, arrow, lane] = await Promise.all(
      [find(".chip", "417.md"), find(".chip", "git_commit"), find("[data-flow='1']"), find(".heads a", "git")].map((part) => part.boundingBox()));
    assert.ok(from && to && arrow && lane);
    const gaps = [arrow.x - from.x - from.width, arrow.y - from.y - from.height / 2, arrow.x + arrow.width - to.x, arrow.y + arrow.height - to.y - to.height / 2];
    assert.ok(gaps.every((gap) => Math.abs(gap) < 6) && Math.abs(to.x + to.width / 2 - lane.x - lane.width / 2) < 1, String(gaps));

    await page.setViewportSize({ width: 1500, height: 955 });
    await find(".step", "git_commit").click();
    await see(".panel .call", "Changes committed successfully");
    assert.doesNotMatch(await page.locator("body").innerText(), /(^|[\s"])\/\w+\//);
    await page.mouse.move(0, 0);
    await page.emulateMedia({ colorScheme: "dark" });
    await see(".theme", "Lights on");
    if (argument) await page.screenshot({ path: argument });
    await checkScreens();
  },
};

await finish(async () => {
  await page.goto(address);
  await scenarios[scenario]();
});
