// A goal is a list of needs. The first that an answer does not meet ends the check with its hint.

export class Hint extends Error {}

export function need(condition: unknown, hint: string): asserts condition {
  if (!condition) {
    throw new Hint(hint);
  }
}
