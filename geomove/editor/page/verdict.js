// The referee's word on the move that is shown, and a line on what a click would do.

import { div } from "./dom.js";

const FINDINGS = new Map([
  [true, "legal"],
  [false, "illegal"],
]);

export class Verdict {
  #words = div("words");
  #hint = div("hint");
  element = div("verdict", this.#words, this.#hint);
  #prompt = { words: "", legal: null, hint: "" };

  constructor() {
    this.element.role = "status";
  }

  update(prompt) {
    this.#prompt = prompt;
    this.preview(null);
  }

  /** A move that waits to be played keeps its place, and the pointer's goes on the line below. */
  preview(feedback) {
    const beside = feedback && !feedback.alone && this.#prompt.legal !== null;
    const main = beside || !feedback ? this.#prompt : feedback;
    this.#words.textContent = main.words;
    this.#hint.textContent = beside ? `${feedback.hint} ${feedback.words}` : main.hint;
    this.element.dataset.finding = FINDINGS.get(main.legal) ?? "";
    this.#hint.dataset.finding = (beside && FINDINGS.get(feedback.legal)) || "";
  }
}
