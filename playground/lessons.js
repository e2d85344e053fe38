// Reads the pages of docs/lessons. docs/playground.md describes their form.
import { readdirSync, readFileSync } from "node:fs";
import { marked } from "marked";

const FOLDER = "../docs/lessons";
const LONGEST_SHOWN = 11;

/** @param {string} language */
function fence(language) {
  return new RegExp(`^\`\`\`${language}.*\\n([\\s\\S]*?)^\`\`\`\\n`, "m");
}

/** @param {string} summary */
function details(summary) {
  return new RegExp(`<details><summary>${summary}</summary>(.*?)</details>`, "s");
}

/**
 * A long line of a listing wraps under its own indentation, so that none of it is out of sight.
 * @param {string} line
 */
function rowOf(line) {
  // A student need not know how a diff marks the lines that it skips.
  const text = line.replace(/^@@$/m, " ...");
  return `<span style="--indent: ${text.search(/[^ ]/)}ch">${text}</span>`;
}

/**
 * The editor and its tabs already show what a command prints, so a long output folds away.
 * @param {string} markdown
 */
function htmlOf(markdown) {
  const folded = markdown.replace(new RegExp(fence("console"), "gm"), (commands) =>
    commands.split("\n").length > LONGEST_SHOWN
      ? `<details><summary>On the command line</summary>\n\n${commands}\n</details>\n`
      : commands,
  );
  return marked
    .parse(folded, { async: false })
    .replace(/href="(\d[\w-]+)\.md"/g, 'href="#lesson=$1"')
    .replace(/(?<=<pre><code[^>]*>)[^<]*/g, (text) => text.replace(/.*\n/g, rowOf));
}

/**
 * A diff's hunks are parted by `@@`. Each one's old lines must stand once in the source.
 * @param {string} source
 * @param {string} diff
 */
function patched(source, diff) {
  for (const hunk of diff.split(/^@@\n/m).filter(Boolean)) {
    const [old, fresh] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) =>
      hunk.replace(other, "").replace(/^./gm, ""),
    );
    const around = `\n${source}`.split(`\n${old}`);
    if (around.length !== 2) {
      throw new Error(`these lines do not stand once in their lesson's shader:\n${old}`);
    }
    source = around.join(`\n${fresh}`).slice(1);
  }
  return source;
}

/**
 * A prediction's value stands between `«»` in its outcome, after the word for what it counts.
 * @param {string} outcome
 * @param {string} list
 */
function predictionOf(outcome, list) {
  const [, unit = "", value] = outcome.match(/(?:(\w+?)s? ?)?«(\w+)»/) ?? [];
  const items = [...list.replace(/\n +/g, " ").matchAll(/^- \*\*(.*?)\?\*\* (.*)/gm)];
  const { "Another number": otherHint = "", ...hints } = Object.fromEntries(
    items.map(([, wrong, hint]) => [wrong, hint]),
  );
  if (!value || !items.length) {
    throw new Error(`this prediction needs a value between «», and hints:\n${outcome}`);
  }
  return { value, unit: unit.toLowerCase(), hints, otherHint };
}

/**
 * @param {string} source
 * @param {string} section
 * @returns {import("./src/exercise").Exercise}
 */
function exerciseOf(source, section) {
  const [hintsBlock = "", hints = ""] = section.match(details("Hints")) ?? [];
  const [answerBlock = "", answer] = section.match(details("Answer")) ?? [];
  const [heading, goal] = section.match(/^(?:Predict|Edit\s+<!-- goal: (\S+) -->)\n/) ?? [];
  const outcome = answer?.match(fence("outcome"))?.[1];
  if (!heading || !outcome) {
    throw new Error(`this is no exercise:\n${section}`);
  }
  const common = {
    question: htmlOf(section.replace(heading, "").replace(hintsBlock, "").replace(answerBlock, "")),
    answer: htmlOf(answer.replace(/[«»]/g, "")),
    source: patched(source, section.match(fence("diff"))?.[1] ?? ""),
    outcome: outcome.replace(/[«»]/g, "").trimEnd().split("\n"),
  };
  return goal
    ? { kind: "edit", goal, ...common }
    : { kind: "predict", ...predictionOf(outcome, hints), ...common };
}

/**
 * @param {string} name
 * @returns {import("./src/exercise").Lesson}
 */
function lessonOf(name) {
  const [page, ...exercises] = readFileSync(`${FOLDER}/${name}`, "utf8").split(/^## /m);
  const [heading, title] = page.match(/^# (.*)/) ?? [];
  const [shader, source] = page.match(fence("hlsl")) ?? [];
  if (!heading || !shader) {
    throw new Error(`${name} needs a title and a shader`);
  }
  return {
    id: name.replace(".md", ""),
    title: title.replaceAll("`", ""),
    text: htmlOf(page.replace(heading, "").replace(shader, "")),
    source,
    exercises: exercises.map((section) => exerciseOf(source, section)),
  };
}

export const lessons = readdirSync(FOLDER)
  .sort((left, right) => Number.parseInt(left, 10) - Number.parseInt(right, 10))
  .map(lessonOf);
