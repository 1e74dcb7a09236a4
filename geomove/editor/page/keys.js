// Keys by the names that Python knows, and as a button shows them.

const SIGNS = {
  left: "←",
  right: "→",
  up: "↑",
  down: "↓",
  enter: "Enter",
  escape: "Esc",
  backspace: "⌫",
  delete: "Del",
  shift: "⇧",
  ctrl: "Ctrl+",
};

/** Such as "u", "!", "enter", "shift+left" or "ctrl+z". */
export function nameOf(event) {
  // Where a layout has another alphabet, as Russian has, a letter goes by its place.
  const isForeign = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(event.key);
  const typed = isForeign ? event.code.replace(/^Key/, "") : event.key;
  const key = typed.toLowerCase().replace(/^arrow/, "");
  // AltGr types signs on many keyboards, and some systems report it as control and alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  const shift = event.shiftKey && (/^[a-z]/.test(key) || control);
  return `${control ? "ctrl+" : ""}${shift ? "shift+" : ""}${key}`;
}

export function hintOf(name) {
  return name
    .split("+")
    .map((part) => SIGNS[part] ?? part.toUpperCase())
    .join("");
}
