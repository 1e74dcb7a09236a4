// A button for each command, in groups, with its key as a hint.

import { div, html, match } from "./dom.js";
import { hintOf } from "./keys.js";

export function showCommands(parent, commands, connection) {
  const groups = new Map();
  for (const command of commands) {
    groups.set(command.group, [...(groups.get(command.group) ?? []), command]);
  }
  match(
    parent,
    [...groups],
    ([name]) => name,
    ([name]) => div("group", html("h3", {}, name), div("buttons")),
    (group, [, members]) =>
      match(
        group.lastChild,
        members,
        ({ label }) => label,
        (one) => make(one, connection),
        update,
      ),
  );
}

function make({ group, label }, connection) {
  const onclick = () => connection.act({ do: "command", group, label });
  return html("button", { type: "button", ariaLabel: label, onclick }, label, html("kbd"));
}

function update(button, { label, keys, enabled, on, leading }) {
  button.disabled = !enabled;
  button.ariaPressed = on;
  button.classList.toggle("leading", leading);
  button.title = keys.join(" or ");
  button.lastChild.textContent = keys.length && keys[0] !== label ? hintOf(keys[0]) : "";
}
