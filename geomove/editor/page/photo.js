// A photograph or map under the table, to trace. It stays in the page, and is never sent anywhere.

import { button, div, heading, html, svg } from "./dom.js";
import { flattening, isConvex } from "./homography.js";
import { say, worded } from "./words.js";

const CORNERS = ["top left", "top right", "bottom right", "bottom left"];

export class Photo {
  #board;
  #corners = []; // in pixels of the photograph
  #laid = html("img", { className: "photo", alt: "", hidden: true });
  #file = html("input", { type: "file", accept: "image/*", hidden: true });
  #strength = html("input", { type: "range", min: 0.1, max: 1, step: 0.05, value: 0.7 });
  #pinned = svg("svg");
  #ask = html("span");
  #whenLaid = div(
    "buttons",
    button("Corners", () => this.#pin()),
    button("Take away", () => this.#show(false)),
    this.#strength,
  );
  /** The buttons, for the side panel. */
  controls = div(
    "group",
    heading("Trace"),
    div(
      "buttons",
      button("Photograph…", () => this.#file.click()),
    ),
    this.#whenLaid,
    this.#file,
  );
  /** The photograph as taken, with a pin for each corner. It covers the stage while it is shown. */
  pinning = div(
    "pinning",
    div(
      "banner",
      this.#ask,
      button("Done", () => this.#lay()),
    ),
    this.#pinned,
  );

  constructor(board, complain) {
    this.#board = board;
    board.sheet.append(this.#laid);
    this.pinning.hidden = this.#whenLaid.hidden = true;
    worded(this.#strength, { ariaLabel: "How strongly the photograph shows" });
    this.#strength.addEventListener("input", () => this.refit());
    this.#file.addEventListener("change", () => this.#open(complain));
  }

  refit() {
    if (this.#laid.hidden) return;
    this.#laid.style.transform = flattening(this.#corners, this.#board.size).toString();
    this.#board.sheet.style.opacity = this.#strength.value;
  }

  async #open(complain) {
    const [file] = this.#file.files;
    if (!file) return;
    this.#file.value = "";
    const tried = html("img", { src: URL.createObjectURL(file) });
    try {
      await tried.decode();
    } catch {
      URL.revokeObjectURL(tried.src);
      complain(say("That is no picture that this browser can show. Choose a JPEG or a PNG."));
      return;
    }
    this.#show(false);
    URL.revokeObjectURL(this.#laid.src);
    this.#laid.src = tried.src;
    await this.#laid.decode();
    const { naturalWidth: width, naturalHeight: height } = this.#laid;
    this.#corners = [
      [0, 0],
      [width, 0],
      [width, height],
      [0, height],
    ];
    this.#pin();
  }

  #pin() {
    const { naturalWidth: width, naturalHeight: height, src: href } = this.#laid;
    const unit = Math.max(width, 1.5 * height) / 60;
    const outline = svg("polygon", { points: this.#corners.join(" ") });
    const frame = [-4 * unit, -2 * unit, width + 8 * unit, height + 5 * unit];
    this.#pinned.setAttribute("viewBox", frame.join(" "));
    this.#pinned.replaceChildren(
      svg("image", { href, width, height }),
      outline,
      ...CORNERS.map((_, index) => this.#newPin(index, unit, outline)),
    );
    this.#ask.textContent = say("Drag each pin to that corner of the table.");
    this.pinning.hidden = false;
  }

  #newPin(index, unit, outline) {
    const words = svg("text", { y: 2.3 }, say(CORNERS[index]));
    const pin = svg(
      "g",
      { class: "pin" },
      svg("circle", { r: 1.1 }),
      svg("circle", { r: 0.1 }),
      words,
    );
    const place = () =>
      pin.setAttribute("transform", `translate(${this.#corners[index]}) scale(${unit})`);
    pin.addEventListener("pointerdown", (event) => pin.setPointerCapture(event.pointerId));
    pin.addEventListener("pointermove", (event) => {
      if (!pin.hasPointerCapture(event.pointerId)) return;
      const toPhoto = this.#pinned.getScreenCTM().inverse();
      const to = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPhoto);
      // It stays inside the frame, or it could not be taken hold of again.
      const { x, y, width, height } = this.#pinned.viewBox.baseVal;
      const within = (at, from, size) => Math.min(Math.max(at, from + unit), from + size - unit);
      this.#corners[index] = [within(to.x, x, width), within(to.y, y, height)];
      outline.setAttribute("points", this.#corners.join(" "));
      place();
    });
    place();
    return pin;
  }

  #lay() {
    if (isConvex(this.#corners)) this.#show(true);
    else
      this.#ask.textContent = say(
        "Those four points are no table's corners. Drag each pin to its own.",
      );
  }

  #show(shown) {
    this.#laid.hidden = this.#whenLaid.hidden = !shown;
    this.pinning.hidden = true;
    this.refit();
  }
}
