// A review's graph: each side's chance to win as a band, with a dot on each play that is marked.
// A click steps to the play under it, or to a marked one that is near.

import { div, html, svg } from "./dom.js";

const NEAR = 8; // pixels within which a marked play takes the click

export class Graph {
  #bands = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" });
  #over = div("over");
  #reading = div("reading");
  #plot = div("plot", this.#bands, this.#over);
  element = div("graph", this.#plot, this.#reading);
  #points = [];

  constructor(connection) {
    this.element.hidden = true;
    this.#plot.addEventListener("click", (event) =>
      connection.act({ do: "step", index: this.#pointAt(event).index }),
    );
  }

  update(graph) {
    this.element.hidden = !graph;
    if (!graph) return;
    const last = Math.max(graph.points.length - 1, 1);
    this.#points = graph.points.map((point, place) => ({ ...point, x: place / last }));
    this.#reading.textContent = this.#bands.ariaLabel = graph.words;
    // Each band runs down to the foot, behind those of the sides before it.
    const bands = graph.colours.map((fill, side) => {
      const tops = this.#points.map(({ x, shares }) => [x, 1 - sum(shares.slice(0, side + 1))]);
      return svg("polygon", { fill, points: [[0, 1], ...tops, [1, 1]].join(" ") });
    });
    this.#bands.replaceChildren(...bands.reverse(), svg("path", { d: "M0 0.5H1" }));
    const marked = this.#points.filter(({ mark }) => mark?.gravity);
    const shown = this.#points.find(({ now }) => now) ?? this.#points[0];
    this.#over.replaceChildren(placed("cursor", shown.x, 0), ...marked.map(dot));
  }

  #pointAt({ clientX }) {
    const { left, width } = this.#plot.getBoundingClientRect();
    const off = ({ x, mark }) => Math.abs(left + x * width - clientX) - (mark?.gravity ? NEAR : 0);
    return this.#points.reduce((best, point) => (off(point) < off(best) ? point : best));
  }
}

function dot({ x, shares, mark }) {
  const element = placed("dot", x, 1 - shares[0]);
  element.dataset.gravity = mark.gravity;
  element.title = mark.words;
  return element;
}

function placed(className, x, y) {
  const element = html("span", { className });
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return element;
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number);
}
