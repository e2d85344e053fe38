// Types that hold only numbers, as reflection spells them: `uint`, `float4x3`, `half2[4]`.

export interface Shape {
  scalar: "bool" | "int" | "uint" | "float";
  /** Of a matrix; otherwise 1. */
  rows: number;
  columns: number;
  /** Of all the scalars, in all the elements of an array. */
  count: number;
}

const NUMERIC =
  /^(?:min\d\d)?(bool|int|uint|float|half|double)(?:\d+_t)?(?:(\d)x)?(\d)?((?:\[\d+\])*)$/;

/** Returns undefined for any other type. */
export function shapeOf(type: string): Shape | undefined {
  const [, base, rows = "1", columns = "1", bounds] = type.match(NUMERIC) ?? [];
  if (!base) {
    return undefined;
  }
  const factors = [rows, columns, ...(bounds.match(/\d+/g) ?? [])].map(Number);
  return {
    scalar: base === "bool" || base === "int" || base === "uint" ? base : "float",
    rows: factors[0],
    columns: factors[1],
    count: factors.reduce((product, factor) => product * factor),
  };
}

/** Zeros would leave most pictures black, so a matrix is the identity and all else is 1. */
export function neutralScalars({ rows, columns, count }: Shape): string[] {
  return Array.from({ length: count }, (_, index) =>
    rows === 1 || Math.floor(index / columns) % rows === index % columns ? "1" : "0",
  );
}

/** The scalars of the text, cut short or filled up, since the type may have changed under it. */
export function fittedScalars(text: string, shape: Shape): string[] {
  const given = text.split(",");
  const isWhole = shape.scalar !== "float";
  return neutralScalars(shape).map((neutral, index) => {
    const scalar = given[index]?.trim() || neutral;
    return isWhole && scalar.includes(".") ? String(Math.trunc(Number(scalar))) : scalar;
  });
}
