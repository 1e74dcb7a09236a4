// Panels of properties. Python reads what is typed, and says what is wrong with it.

import { div, html, match } from "./dom.js";

export function showForms(parent, forms, connection) {
  match(
    parent,
    forms,
    ({ title }) => title,
    ({ title, folded }) =>
      html("details", { open: !folded }, html("summary", {}, title), div("fields")),
    (panel, { title, fields }) =>
      match(
        panel.lastChild,
        fields,
        ({ name, value, choices }) => [name, typeof value, ...choices],
        (field) =>
          make(field, (value) =>
            connection.act({ do: "set", group: title, label: field.name, value }),
          ),
        update,
      ),
  );
}

function make({ name, value, choices }, set) {
  const isFlag = typeof value === "boolean";
  const box = choices.length
    ? html("select", {}, ...choices.map((choice) => html("option", { value: choice }, choice)))
    : html("input", { type: isFlag ? "checkbox" : "text", spellcheck: false, maxLength: 20000 });
  box.ariaLabel = name;
  box.addEventListener("input", () => {
    box.dataset.typing = "yes";
  });
  box.addEventListener("change", () => {
    delete box.dataset.typing;
    set(isFlag ? String(box.checked) : box.value);
  });
  return html("label", {}, html("span", { title: name }, name), box);
}

function update(row, { value, example }) {
  const box = row.lastChild;
  box.placeholder = example;
  if (typeof value === "boolean") box.checked = value;
  else if (!(box.dataset.typing && box.matches(":focus"))) box.value = value;
}
