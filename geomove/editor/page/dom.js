// Making elements. Words only ever enter the page as text, never as markup.

import { worded } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";

/** An HTML element, with `properties` set on it and `children` (elements or text) inside. */
export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function div(className, ...children) {
  return html("div", { className }, ...children);
}

/** One of the page's own buttons. */
export function button(label, onclick, title = label) {
  const words = { textContent: label, title, ariaLabel: title };
  return worded(html("button", { type: "button", onclick }), words);
}

export function heading(words) {
  return worded(html("h3"), { textContent: words });
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Make the children of `parent` match `items`, keeping the element of each key that stays.
 * A button that is being pressed, or a box that is being typed in, then outlives the update.
 */
export function match(parent, items, keyOf, make, update) {
  const keys = items.map((item) => String(keyOf(item)));
  const kept = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const wanted = new Set(keys);
  for (const [key, child] of kept) if (!wanted.has(key)) child.remove();
  let next = parent.firstElementChild;
  items.forEach((item, index) => {
    const child = kept.get(keys[index]) ?? make(item);
    child.dataset.key = keys[index];
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
    update(child, item);
  });
}
