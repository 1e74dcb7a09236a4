// The stage: Python's drawings in layers, seen through the camera.

import { Camera } from "./camera.js";
import { div, svg } from "./dom.js";
import { show } from "./drawing.js";
import { Grips } from "./grips.js";
import { worded } from "./words.js";

export class Board {
  camera = new Camera(() => this.#place());
  grips = new Grips();
  size = [1000, 1000];
  /** HTML that lies on the board and moves with it, a pixel to a unit. */
  sheet = div("sheet");
  #drawnFor = 1; // the pixels to a unit at which the scene's words are their proper size
  #scene = svg("g", { class: "scene" });
  #marks = svg("g", { class: "marks" });
  #preview = svg("g", { class: "preview" });
  #world = svg("g", { class: "world" });
  element = div(
    "board",
    worded(svg("svg", { role: "img" }, this.#world), { ariaLabel: "The board" }),
  );

  constructor() {
    const { ghost, handles } = this.grips;
    this.#world.append(this.#scene, this.#marks, this.#preview, ghost, handles);
    this.element.append(this.sheet);
  }

  get stage() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  /** Where a pointer event is, in pixels of the stage. */
  pixelOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  update({ scene, prompt, grips }) {
    if (scene) {
      show(this.#scene, scene);
      this.size = scene.size;
      this.#drawnFor = scene.pixels;
      this.reframe();
    }
    show(this.#marks, prompt.drawing);
    this.grips.set(grips);
  }

  preview(feedback) {
    show(this.#preview, feedback?.drawing);
    this.#marks.style.display = feedback?.alone ? "none" : "";
  }

  reframe() {
    this.camera.frame(this.size, this.stage);
  }

  #place() {
    const { origin, scale } = this.camera;
    this.#world.setAttribute("transform", `translate(${origin}) scale(${scale})`);
    // Lines, hatching and names grow far less than the ground, so that zooming shows more.
    const zoom = scale / this.#drawnFor;
    const ink = zoom ** (zoom > 1 ? -0.8 : -0.6);
    this.element.style.setProperty("--ink", ink);
    // Names were placed apart at their proper size, so on a small board they shrink with it.
    this.element.style.setProperty("--label", zoom > 1 ? ink : zoom ** -0.2);
    this.element.style.setProperty("--pixel", 1 / scale);
    for (const hatch of this.#scene.querySelectorAll("pattern")) {
      hatch.setAttribute("patternTransform", `scale(${ink})`);
    }
    Object.assign(this.sheet.style, {
      width: `${this.size[0]}px`,
      height: `${this.size[1]}px`,
      transform: `translate(${origin[0]}px, ${origin[1]}px) scale(${scale})`,
    });
  }
}
