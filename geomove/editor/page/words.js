// The page's own words, in the language that Python speaks. Each is looked up by its English.

let translations = {};
const labels = [];

export function say(english) {
  return translations[english] ?? english;
}

/** Keep each of the element's `properties` in the current language. Returns the element. */
export function worded(element, properties) {
  labels.push([element, properties]);
  return Object.assign(element, properties);
}

export function setWords(words) {
  if (JSON.stringify(words) === JSON.stringify(translations)) return;
  translations = words;
  for (const [element, properties] of labels) {
    for (const [name, english] of Object.entries(properties)) element[name] = say(english);
  }
}
