// The whole site is small enough for a phone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { SITE } from "./support";

test("the site is under 1 MB compressed", (context) => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  const size = sizes.reduce((sum, part) => sum + part);
  context.diagnostic(`${size} bytes with gzip`);
  assert.ok(size < 1_000_000);
});
