// What can be taken hold of, and the ghost that follows the hand without waiting for Python.

import { svg } from "./dom.js";

const RADIUS = { turn: 9, corner: 6, edge: 4 }; // of a handle, in pixels
// Pixels from a piece's front to its turn handle, so that at no zoom does one hide the other.
const STALK = matchMedia("(pointer: coarse)").matches ? 38 : 28;
const TURN_ARROW = "M3.6 -2.4A4.3 4.3 0 1 0 4.3 0.8M4.2 -5.4V-2H0.8";
const probe = document.createElement("canvas").getContext("2d");

export class Grips {
  handles = svg("g", { class: "handles" });
  ghost = svg("path", { class: "ghost" });
  #grips = [];

  /** Later grips lie on top of earlier ones. */
  set(grips) {
    this.#grips = grips.map((grip) => ({ ...grip, path: new Path2D(grip.area) })).reverse();
    this.handles.replaceChildren(...grips.filter((grip) => grip.kind in RADIUS).map(handle));
  }

  /**
   * The grip at a point of the board, or within `slop` pixels of it.
   * A turn handle is only for dragging, so a `click` goes to any piece under it.
   */
  at([x, y], scale, slop, click) {
    const within = (pixels) => (grip) => {
      if (!(grip.kind in RADIUS)) return false;
      const [dx, dy] = stalkOf(grip);
      const off = Math.hypot((grip.at[0] - x) * scale + dx, (grip.at[1] - y) * scale + dy);
      return off <= RADIUS[grip.kind] + pixels;
    };
    const inside = ({ kind, path }) =>
      kind === "ground" || probe.isPointInPath(path, x, y, "evenodd");
    probe.lineWidth = (2 * slop) / scale;
    probe.lineJoin = "round";
    const turning = this.#grips.filter(({ kind }) => kind === "turn");
    const others = this.#grips.filter(({ kind }) => kind !== "turn");
    return (
      (click ? undefined : turning.find(within(0))) ??
      others.find(within(slop)) ??
      others.find(inside) ??
      turning.find(within(slop)) ??
      others.find(({ path }) => probe.isPointInStroke(path, x, y))
    );
  }

  /** Show the grip's outline as dragged from `start` to `end`, and turned by `twist` degrees. */
  carry(grip, start, end, twist) {
    const [x, y] = grip.pivot ?? start;
    const bearing = (point) => (Math.atan2(point[1] - y, point[0] - x) * 180) / Math.PI;
    const transform =
      grip.kind === "turn"
        ? `rotate(${bearing(end) - bearing(start)} ${x} ${y})`
        : `translate(${end[0] - start[0]} ${end[1] - start[1]}) rotate(${twist} ${x} ${y})`;
    this.ghost.setAttribute("d", grip.outline);
    this.ghost.setAttribute("transform", transform);
    this.handles.style.display = "none";
  }

  release() {
    this.ghost.removeAttribute("d");
    this.handles.style.display = "";
  }
}

/** The pixels from a grip's point to its handle. */
function stalkOf({ kind, at, pivot }) {
  if (kind !== "turn") return [0, 0];
  const ahead = [at[0] - pivot[0], at[1] - pivot[1]];
  return ahead.map((part) => (STALK * part) / Math.hypot(...ahead));
}

function handle(grip) {
  const tip = stalkOf(grip);
  const knob = svg(
    "g",
    { transform: `translate(${tip})` },
    svg("circle", { r: RADIUS[grip.kind] }),
  );
  const inPixels = svg("g", { class: `knob ${grip.kind}` }, knob);
  if (grip.kind === "turn") {
    knob.append(svg("path", { d: TURN_ARROW }));
    inPixels.prepend(svg("path", { class: "stalk", d: `M0,0L${tip}` }));
  }
  return svg("g", { transform: `translate(${grip.at})` }, inPixels);
}
