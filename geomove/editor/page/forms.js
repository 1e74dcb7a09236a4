// Panels of properties. Python reads what is typed, and says what is wrong with it.

import { div, html, match } from "./dom.js";

export function showForms(parent, forms, connection) {
  match(
    parent,
    forms,
    ({ id }) => id,
    ({ folded }) => html("details", { open: !folded }, html("summary"), div("fields")),
    (panel, { title, fields }) => {
      panel.firstChild.textContent = title;
      match(
        panel.lastChild,
        fields,
        ({ id, value, choices }) => [id, typeof value, ...choices],
        (field) => make(field, (value) => connection.act({ do: "set", id: field.id, value })),
        update,
      );
    },
  );
}

/** Show `value` in a text box, unless the player is typing there. Escape goes back to it. */
export function fill(box, value) {
  const isTyping = box.matches(":focus") && box.value !== box.defaultValue;
  box.defaultValue = value;
  if (!isTyping) box.value = value;
}

/** A text box that hands in what was typed when it is left, and only then. */
export function textBox(maxLength, handIn, hasLines = false) {
  const box = html(hasLines ? "textarea" : "input", { className: "text", maxLength });
  box.spellcheck = hasLines;
  box.addEventListener("change", () => {
    if (box.value === box.defaultValue) return;
    box.defaultValue = box.value;
    handIn(box.value);
  });
  return box;
}

function make({ value, choices, has_lines }, set) {
  let box = textBox(20000, set, has_lines);
  if (choices.length) {
    const options = choices.map(([value, label]) => html("option", { value }, label));
    box = html("select", { onchange: () => set(box.value) }, ...options);
  } else if (typeof value === "boolean") {
    box = html("input", { type: "checkbox", onchange: () => set(String(box.checked)) });
  }
  return html("label", {}, html("span"), box);
}

function update(row, { name, value, example }) {
  const [label, box] = row.children;
  label.textContent = label.title = box.ariaLabel = name;
  box.placeholder = example;
  if (box.matches(".text")) fill(box, value);
  else if (box.type === "checkbox") box.checked = value;
  else if (box.value !== value) box.value = value;
}
