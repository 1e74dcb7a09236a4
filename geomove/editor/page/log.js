// The plays so far. A click on one steps to it, and the one stepped to takes a note.

import { div, heading, html, match } from "./dom.js";
import { fill, textBox } from "./forms.js";
import { worded } from "./words.js";

const ROUNDING = 2; // pixels by which a list may be off where it was scrolled to
const NOTE = "A note on this play";

export class Log {
  #list = html("ol");
  #note = textBox(2000, (value) => this.#connection.act({ do: "note", index: this.#noted, value }));
  element = div("log", heading("Log"), this.#list, this.#note);
  #connection;
  #follows = true; // whether the play that is shown was in sight when the list last scrolled
  #shown = null; // the index of the play that is shown
  #noted = null; // and of the one that the note is for, which a bot's go must not change

  constructor(connection) {
    this.#connection = connection;
    this.#list.addEventListener("scroll", () => {
      this.#follows = this.#scrollNeeded() === 0;
    });
    worded(this.#note, { placeholder: NOTE, ariaLabel: NOTE });
  }

  /** After a go that was not the player's `own`, a log that they have scrolled stays put. */
  update(entries, own) {
    match(
      this.#list,
      entries,
      ({ index }) => index,
      (entry) => this.#make(entry),
      update,
    );
    const now = entries.find((entry) => entry.when === "now");
    const noted =
      this.#note.matches(":focus") && entries.find(({ index }) => index === this.#noted);
    const { index, note } = noted || now;
    this.#noted = index;
    fill(this.#note, note ?? "");
    this.#note.hidden = note === null;
    for (const item of this.#list.children) {
      item.classList.toggle("noted", item.dataset.key === String(index));
    }
    // Not scrollIntoView, which would scroll the notebook too.
    if (this.#follows || (own && now.index !== this.#shown))
      this.#list.scrollTop += this.#scrollNeeded();
    this.#shown = now.index;
  }

  /** By how many pixels the list must scroll to bring the play that is shown into sight. */
  #scrollNeeded() {
    const { offsetTop = 0, offsetHeight = 0 } = this.#list.querySelector(".now") ?? {};
    const { scrollTop, clientHeight } = this.#list;
    const least = offsetTop + offsetHeight - clientHeight;
    const needed = Math.min(Math.max(scrollTop, least), offsetTop) - scrollTop;
    return Math.abs(needed) < ROUNDING ? 0 : needed;
  }

  #make({ index }) {
    const onclick = () => this.#connection.act({ do: "step", index });
    const parts = [html("span"), html("b"), html("em")];
    return html("li", {}, html("button", { type: "button", onclick }, ...parts));
  }
}

function update(item, { words, note, mark, when }) {
  const [deed, sign, remark] = item.firstChild.children;
  item.className = when;
  deed.textContent = words;
  sign.textContent = mark ? `${mark.sign} ${mark.words}` : "";
  sign.dataset.gravity = mark?.gravity ?? "";
  remark.textContent = note ?? "";
}
