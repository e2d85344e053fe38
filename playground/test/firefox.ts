// A walk through the page in Firefox. Playwright drives only its own build, so this uses Puppeteer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { checkEveryPicture } from "./pixels";
import { findProgram, ORIGIN, PATIENCE_MS, WIDE } from "./support";

test("it works in Firefox", async (context) => {
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: WIDE,
    timeout: PATIENCE_MS,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  const waitForText = (selector: string, text: string) =>
    page.waitForFunction(
      (box, words) => {
        const found = document.querySelector(box);
        const root = found instanceof HTMLIFrameElement ? found.contentDocument?.body : found;
        return root?.textContent?.includes(words);
      },
      {},
      selector,
      text,
    );

  await page.goto(ORIGIN);
  await waitForText("#listing", "built-in Position");
  await page.type("#exercises input", "0\n");
  await waitForText("#exercises output", "Right");

  for (const tab of ["diagram", "ast", "diagram"]) {
    await page.click(`#tab-${tab}`);
  }
  await waitForText("#diagram", "TEXCOORD0");
  await page.$eval("iframe", (frame) =>
    frame.contentDocument
      ?.querySelector('.port[data-line="4"]')
      ?.dispatchEvent(new MouseEvent("click", { bubbles: true })),
  );
  await waitForText(".cm-activeLine", "float2 uv : TEXCOORD0;");

  await page.focus(".cm-content");
  await page.keyboard.type("/* mine */");
  await page.select("#shaders", LESSONS[1].id);
  await waitForText(".cm-content", "struct Decal");
  await page.evaluate(() => history.back());
  await waitForText(".cm-content", "/* mine */");
  await page.reload();
  await waitForText(".cm-content", "/* mine */");

  await checkEveryPicture(page);
  assert.deepEqual(faults, []);
});
