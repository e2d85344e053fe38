// What the tests share: the native compiler, a browser, and a server for the built page.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { chromium, type Frame, type Page } from "playwright-core";
import { fragmentOf } from "../src/link";

export const ROOT = resolve("..");
export const SITE = join(ROOT, "build-playground/site");
export const HLSPV = join(process.env.HLSPV_BUILD ?? join(ROOT, "build"), "hlspv");
export const SCRATCH = mkdtempSync(join(tmpdir(), "hlspv-"));
export const WIDE = { width: 1280, height: 720 };
export const NARROW = { width: 390, height: 780 };
/** Only a test that fails waits this long. A busy machine must not be enough to fail one. */
export const PATIENCE_MS = 120_000;

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
};

const server = createServer((request, response) => {
  const name = basename(request.url ?? "") || "index.html";
  const body = readFileSync(join(SITE, name));
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/wasm" }).end(body);
});
await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
export const ORIGIN = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

export function findProgram(name: string): string {
  return execFileSync("sh", ["-c", `command -v ${name}`])
    .toString()
    .trim();
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? findProgram("chromium"),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

after(async () => {
  await browser.close();
  server.close();
  rmSync(SCRATCH, { recursive: true });
});

/** Opens a page, and lists whatever goes wrong in it: errors, dialogs, requests to elsewhere. */
export async function visit(
  url: string,
  viewport = WIDE,
): Promise<{ page: Page; faults: string[] }> {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport, permissions });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  await page.route(/^http/, (route) => {
    if (route.request().url().startsWith(ORIGIN)) {
      return route.continue();
    }
    faults.push(route.request().url());
    return route.abort();
  });
  await page.goto(url);
  return { page, faults };
}

export async function screenshot(page: Page, name: string, fullPage = false): Promise<void> {
  await page.screenshot({ path: join(ROOT, "build-playground", `${name}.png`), fullPage });
}

export function overflowsSideways(page: Page | Frame): Promise<boolean> {
  return page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);
}

export const SHADER = `// hlspv: -T ps_6_0
float4 main(float4 colour : COLOR) : SV_Target {
  float4 wave = sin(colour);
  return wave * colour;
}`;

/** Opens a shader, and waits until it has been compiled. */
export async function visitShader(source: string, viewport = WIDE): ReturnType<typeof visit> {
  const visited = await visit(ORIGIN + fragmentOf(source), viewport);
  await waitForText(visited.page, "#messages", /SPIR-V|error/);
  return visited;
}

export function waitForText(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  return page.locator(selector, { hasText }).first().waitFor();
}

export function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name, exact: true }).click();
}

export async function editorText(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function typeAtEnd(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

/** The pointer first leaves the editor, since a tooltip may cover the line. */
export async function pointAt(page: Page, hasText: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.locator(".cm-line", { hasText }).first().hover();
}
