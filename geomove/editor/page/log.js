// The plays so far. A click on one steps to it, and the one stepped to takes a note.

import { div, html, match } from "./dom.js";

export class Log {
  #list = html("ol");
  #note = html("input", { type: "text", placeholder: "A note on this play", maxLength: 2000 });
  element = div("log", html("h3", {}, "Log"), this.#list, this.#note);
  #connection;
  #index = null;

  constructor(connection) {
    this.#connection = connection;
    this.#note.ariaLabel = "Note";
    this.#note.addEventListener("change", () =>
      connection.act({ do: "note", index: this.#index, value: this.#note.value }),
    );
  }

  update(entries) {
    match(
      this.#list,
      entries,
      ({ index }) => index,
      (entry) => this.#make(entry),
      update,
    );
    const row = entries.findIndex((entry) => entry.when === "now");
    const { index, note } = entries[row];
    if (index !== this.#index || !this.#note.matches(":focus")) this.#note.value = note ?? "";
    this.#note.hidden = note === null;
    // Not scrollIntoView, which would scroll the notebook too.
    const { offsetTop, offsetHeight } = this.#list.children[row];
    const least = offsetTop + offsetHeight - this.#list.clientHeight;
    this.#list.scrollTop = Math.min(Math.max(this.#list.scrollTop, least), offsetTop);
    this.#index = index;
  }

  #make({ index }) {
    const onclick = () => this.#connection.act({ do: "step", index });
    return html("li", {}, html("button", { type: "button", onclick }, html("span"), html("em")));
  }
}

function update(item, { words, note, when }) {
  const [deed, remark] = item.firstChild.children;
  item.className = when;
  deed.textContent = words;
  remark.textContent = note ?? "";
}
