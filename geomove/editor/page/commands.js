// A button for each command, in groups, with its key as a hint.

import { div, html, match } from "./dom.js";
import { hintOf } from "./keys.js";

/** `press` is called with the command whose button is clicked. */
export function showCommands(parent, commands, press) {
  const groups = new Map();
  for (const command of commands) {
    groups.set(command.group_id, [...(groups.get(command.group_id) ?? []), command]);
  }
  match(
    parent,
    [...groups],
    ([id]) => id,
    () => div("group", html("h3"), div("buttons")),
    (group, [, members]) => {
      group.firstChild.textContent = members[0].group;
      match(
        group.lastChild,
        members,
        ({ id }) => id,
        (command) => make(command, press),
        update,
      );
    },
  );
}

function make(command, press) {
  const onclick = () => press(command);
  return html("button", { type: "button", onclick }, html("span"), html("kbd"));
}

function update(button, { label, keys, enabled, on, leading }) {
  const hint = keys.length ? hintOf(keys[0]) : "";
  button.firstChild.textContent = button.ariaLabel = label;
  button.lastChild.textContent = hint === label ? "" : hint;
  button.disabled = !enabled;
  button.ariaPressed = on;
  button.classList.toggle("leading", leading);
  button.title = keys.map(hintOf).join(" / ");
}
