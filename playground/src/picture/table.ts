// A buffer as a table: a row for each element, and a column for each member of a struct.
import { make } from "./make";
import type { Table } from "./messages";

function isStruct(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function textOf(value: unknown): string {
  if (isStruct(value)) {
    const members = Object.entries(value).map(([name, member]) => `${name} = ${textOf(member)}`);
    return `{${members.join(", ")}}`;
  }
  return Array.isArray(value) ? `(${value.map(textOf).join(", ")})` : String(value);
}

export function tableOf({ name, length, rows }: Table): HTMLElement {
  const columns = isStruct(rows[0]) ? Object.keys(rows[0]) : ["value"];
  const headings = ["index", ...columns].map((column) => make("th", { scope: "col" }, column));
  const body = rows.map((row, index) => {
    const cells = (isStruct(row) ? Object.values(row) : [row]).map(textOf);
    const heading = make("th", { scope: "row" }, String(index));
    return make("tr", {}, heading, ...cells.map((cell) => make("td", {}, cell)));
  });
  return make(
    "table",
    {},
    make("caption", {}, rows.length < length ? `${name}: ${rows.length} of ${length}` : name),
    make("thead", {}, make("tr", {}, ...headings)),
    make("tbody", {}, ...body),
  );
}
