// Shows an outcome: its pictures, a sentence about them, its faults, its tables and its trace.
import { element } from "../dom";
import { figureOf } from "./figure";
import { make } from "./make";
import type { Outcome, Request, View } from "./perform";
import { type Channel, shownPictures } from "./pixels";
import { tableOf } from "./table";

export interface Viewing {
  channel: Channel;
  traced: Request["traced"];
  chose(traced: Request["traced"]): void;
}

function figuresOf(view: View, hasNeighbour: boolean, { channel, traced, chose }: Viewing) {
  const { caption, isOwn, trace } = view;
  const pictures = shownPictures(view);
  if (!pictures.length) {
    return hasNeighbour && !view.succeeded ? [figureOf({ caption, channel })] : [];
  }
  return pictures.map((picture) => {
    const names = hasNeighbour && pictures.length === 1 ? [caption] : [caption, picture.name];
    return figureOf({
      caption: names.filter(Boolean).join(": "),
      picture,
      channel,
      traced: trace.length || traced?.caption === caption ? traced?.place : undefined,
      chose: isOwn ? (place) => chose({ caption, place }) : undefined,
    });
  });
}

function reportsOf({ views, tests }: Outcome): HTMLElement[] {
  const runs = views.filter(({ isOwn }) => isOwn);
  const reports = [
    ...runs.filter(({ report }, at) => report !== runs[at - 1]?.report),
    ...(tests ? [{ caption: "Tests", ...tests }] : []),
  ];
  return reports
    .filter(({ report }) => report)
    .map(({ caption, report, succeeded }) =>
      make("pre", { className: succeeded ? "" : "wrong" }, caption && `${caption}:\n`, report),
    );
}

/** Says in words what the pictures show, so that nobody needs to tell colours apart. */
export function summaryOf({ stages, views, differing, tests }: Outcome): string {
  const totals = tests ? ` Tests: ${tests.report.split("\n").at(-1)}.` : "";
  if (!views.length) {
    return totals || `No picture: ${stages.replaceAll(",", " and ")} shaders cannot be run.`;
  }
  if (views.some(({ succeeded }) => !succeeded)) {
    return `The run stopped.${totals}`;
  }
  if (differing !== undefined) {
    const pixels = differing === 1 ? "pixel" : "pixels";
    return differing
      ? `The pictures differ in ${differing.toLocaleString("en")} ${pixels}.${totals}`
      : `The pictures are the same.${totals}`;
  }
  const hasPicture = views.some(({ pictures }) => pictures.length);
  return (hasPicture ? "Click a pixel to see its values." : "It ran without a fault.") + totals;
}

export function showResults(outcome: Outcome | undefined, viewing: Viewing): void {
  const views = outcome?.views ?? [];
  const hasPair =
    views.filter(({ pictures, succeeded }) => pictures.length || !succeeded).length > 1;
  const steps = views.flatMap(({ trace }) => trace).map(({ line, text }) => `${line}: ${text}`);
  element("figures").replaceChildren(...views.flatMap((view) => figuresOf(view, hasPair, viewing)));
  element("reports").replaceChildren(...(outcome ? reportsOf(outcome) : []));
  element("tables").replaceChildren(...views.flatMap(({ tables }) => tables).map(tableOf));
  element("steps").textContent = steps.join("\n");
  element("trace").hidden = !steps.length;
  element("scripts").replaceChildren(
    ...views.filter(({ isOwn }) => isOwn).map(({ script }) => make("pre", {}, script)),
  );
}
