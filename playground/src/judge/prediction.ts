// Judges a prediction. It finds the value in a person's own words, such as "it stays at location 0".
import type { Prediction, Verdict } from "../exercise";

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
/** Slots are counted from 0, so the first is number 0. */
const ORDINALS = [/first|1st/, /second|2nd/, /third|3rd/, /fourth/, /fifth/];
/** The words for each thing that a number may count. */
const UNITS: Record<string, string> = {
  location: "locations?|loc|slot",
  byte: "bytes?|offset",
  binding: "binding|slot",
  element: "elements?|index|(?<!_)clipdistance",
  texcoord: "texcoord|index",
};
/** Words for things that a question may not be about. */
const OTHER_UNITS =
  "location|binding|(?:gl_)?culldistance|set|buffer|space|row|rule|register|shift(?: of)?";
/** Other ways to say the words that a prediction chooses among. */
const SYNONYMS: Record<string, string> = {
  flat: "nointerpolation|no interpolation|(?:not|n't be|n't|un) ?(?:interpolated|blended)",
  smooth: "smoothly|linear|interpolated|blended",
  refused: "refuses?|rejected|errors?|fails?",
};
const DENIAL =
  "(?:\\bnot|cannot|n't|\\bno longer|\\brather than|\\binstead of|\\bneither|\\bnor|\\bwas)";
const NUMBER = "-?\\d+(?:\\.\\d+)?";

function withDigits(text: string): string {
  const tens = new RegExp(
    `\\b(${TENS.join("|")})(?:[ -](${SMALL.slice(1, 10).join("|")}))?\\b`,
    "g",
  );
  return text
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .replace(/\b0x[\da-f]+\b/g, (hex) => String(Number(hex)))
    .replace(/\b(\d[\da-f]*)h\b/g, (_, hex) => String(Number.parseInt(hex, 16)))
    .replace(tens, (_, ten, one = "zero") => `${20 + 10 * TENS.indexOf(ten) + SMALL.indexOf(one)}`)
    .replace(/(?<!\b(?:the|first|same|last) )\b[a-z]+\b/g, (word) =>
      SMALL.includes(word) ? String(SMALL.indexOf(word)) : word,
    );
}

type Step = [pattern: RegExp, value: (left: number, right: number) => number];

/** In the order in which they bind. A dash is no minus, since it more often makes a range. */
const ARITHMETIC: Step[] = [
  [/(?<=[+*×x/%] *)\((\d+)\)|\((\d+)\)(?= *[+*×/%])/, (left, right) => left || right || 0],
  [/\b(\d+) *[*×x] *(\d+)/, (left, right) => left * right],
  [/\b(\d+) *% *(\d+)/, (left, right) => left % right],
  // "0/7" and "8/16" are two guesses.
  [/\b([1-9]\d*) *\/ *(\d+)/, (left, right) => (left > right && right > 1 ? left / right : NaN)],
  [/\b(\d+) *\+ *(\d+)\b(?! *[*×x/%])/, (left, right) => left + right],
];

function withSumsDone(text: string): string {
  for (const [pattern, value] of ARITHMETIC) {
    const [found, left, right] = text.match(pattern) ?? [];
    const result = found ? value(Number(left), Number(right)) : NaN;
    if (Number.isSafeInteger(result)) {
      return withSumsDone(text.replace(pattern, String(result)));
    }
  }
  return text;
}

/** "8 to 15" is one member, which begins at byte 8. "From 64 to 96" is too far for that: it is a move. */
function withoutRanges(text: string): string {
  return text.replace(/(\d+) *(?:to|-|–|\.\.+|through) *(?:byte )?(\d+)/, (range, first, last) =>
    last - first > 0 && last - first <= 8 ? first : range,
  );
}

function distinct(text: string, pattern: string): string[] {
  const found = [...text.matchAll(new RegExp(pattern, "g"))];
  return [...new Set(found.map(([, number]) => String(Number(number))))];
}

/** The numbers that a clause offers. One with the question's own unit outranks the rest. */
function numbersIn(clause: string, unit: string): string[] {
  const own = `(?:${UNITS[unit] ?? unit})`;
  const label = `(?:(?:at|in|${own}) *)*`;
  const plain = unit === "byte" ? withoutRanges(clause) : clause;
  // A number with the word for something else, as in "location 8" for an index, answers nothing.
  const foreign = `\\b(?!${own})(?:${OTHER_UNITS})[ =:#[]*\\d+`;
  const text = withSumsDone(plain)
    .replace(new RegExp(foreign, "g"), "")
    .replace(new RegExp(`${DENIAL} ${label}${NUMBER}|from ${label}\\d+(?= to )`, "g"), "")
    .replace(/\b0.(?:based|indexed)|from 0(?! to)/g, "");
  const bare = distinct(text, `(?<![\\w.])(${NUMBER})(?!\\d|st|nd|rd)`);
  const labelled = distinct(text, `\\b${own}(?:\\W|is|number)*?(${NUMBER})`);
  const worked = distinct(text, `= *(${NUMBER})\\W*$`);
  if (/\d.*(?:\bor\b|\/).*\d/.test(text)) {
    return [...new Set([...labelled, ...bare])];
  }
  const counted = ORDINALS.flatMap((word, at) =>
    unit !== "byte" && word.test(text) ? `${at}` : [],
  );
  return [worked, labelled, bare, counted].find((numbers) => numbers.length) ?? [];
}

function wordsIn(clause: string, choices: string[]): string[] {
  const patternOf = (choice: string) => `\\b(?:${SYNONYMS[choice] ?? choice}|${choice})\\b`;
  // The choices go in the order of SYNONYMS, so that "not blended" is read before "blended".
  const order = Object.keys(SYNONYMS);
  const text = choices
    .toSorted((left, right) => order.indexOf(left) - order.indexOf(right))
    .reduce((all, choice) => all.replace(new RegExp(patternOf(choice), "g"), choice), clause);
  const isOffered = (choice: string) =>
    new RegExp(`(?<!${DENIAL} (?:be |an? )?)\\b${choice}\\b`).test(text);
  return choices.filter(isOffered);
}

/** The values that the guess offers, in the first clause that has any. The others give reasons. */
function valuesIn(guess: string, { value, unit, hints }: Prediction): string[] {
  const text = guess.normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(/[`"]/g, "");
  const parts = text.split(/\bso\b|->|→/).reverse();
  const clauses = parts.flatMap((part) =>
    part.split(/\b(?:because|since|as|after)\b|(?<![+*×x/%=]) \((?!or)|;|\. /),
  );
  const offers = clauses.map((clause) =>
    /^\d/.test(value)
      ? numbersIn(withDigits(clause), unit)
      : wordsIn(clause, [value, ...Object.keys(hints)]),
  );
  return offers.find((values) => values.length) ?? [];
}

export function judgePrediction(prediction: Prediction, guess: string): Verdict {
  const { value, unit, hints, otherHint } = prediction;
  const wrong = (words: string) => ({ isRight: false, words });
  const isNumber = /^\d/.test(value);
  const label = unit in UNITS ? `${unit === "texcoord" ? "index" : unit} ` : "";
  const offered = valuesIn(guess, prediction);
  if (offered.length !== 1) {
    const number = label ? `the ${label}itself, as one number` : "one number";
    const wanted = isNumber ? number : "one of the words in the question";
    const found = offered.length ? `You name ${offered.join(" and ")}. ` : "";
    return wrong(`${found}Answer with ${wanted}.`);
  }
  const [said] = offered;
  if (said === value) {
    return { isRight: true, words: `Right: ${label}${value}.` };
  }
  const side = Number(said) < Number(value) ? "low" : "high";
  return wrong(
    said in hints ? `Not ${said}. ${hints[said]}` : `${said} is too ${side}. ${otherHint}`,
  );
}
