// One picture on a canvas, with its caption, and a ring around the pixel that is traced.
import { make } from "./make";
import { type Channel, type NamedPicture, visiblePixels } from "./pixels";

export interface FigureContent {
  caption: string;
  /** None after a fault. */
  picture?: NamedPicture;
  channel: Channel;
  /** As `--trace` takes it. */
  traced?: string;
  /** Is told of a click, if the picture can be traced. */
  chose?(place: string): void;
}

function canvasOf(picture: NamedPicture, { caption, channel, chose }: FigureContent): HTMLElement {
  const { width, height } = picture;
  const canvas = make("canvas", { width, height, role: "img", ariaLabel: caption });
  canvas
    .getContext("2d")
    ?.putImageData(new ImageData(visiblePixels(picture, channel), width), 0, 0);
  if (chose) {
    canvas.className = "traceable";
    // A new picture may take this one's place before the button is let go.
    canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
      const x = Math.min(Math.floor((offsetX / canvas.clientWidth) * width), width - 1);
      const y = Math.min(Math.floor((offsetY / canvas.clientHeight) * height), height - 1);
      chose(`${x},${y}`);
    });
  }
  return canvas;
}

function ringsOf({ width, height }: NamedPicture, traced = ""): HTMLElement[] {
  const [x, y = 0] = traced.split(",").map(Number);
  const ring = make("span", { className: "ring" });
  ring.style.left = `${(100 * (x + 0.5)) / width}%`;
  ring.style.top = `${(100 * (y + 0.5)) / height}%`;
  return traced && x < width && y < height ? [ring] : [];
}

export function figureOf(content: FigureContent): HTMLElement {
  const { picture, caption, traced } = content;
  const frame = picture
    ? make("div", {}, canvasOf(picture, content), ...ringsOf(picture, traced))
    : make("div", { className: "blank" }, "No picture");
  return make("figure", {}, frame, make("figcaption", {}, caption));
}
