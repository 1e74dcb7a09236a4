// The editor as an anywidget, which talks to Python over the notebook's connection.

/**
 * The address of a module whose text came from Python, with its imports made to match.
 * A notebook hands a widget no files, so "./board.js" would mean nothing there.
 */
function addressOf(name, sources, addresses) {
  if (!addresses.has(name)) {
    const source = sources[name].replace(
      /from "\.\/([\w-]+\.js)"/g,
      (_, other) => `from "${addressOf(other, sources, addresses)}"`,
    );
    addresses.set(name, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  }
  return addresses.get(name);
}

/** The position as a picture, which is all that shows where no kernel answers. */
function stillOf(model) {
  const [figure, image, caption] = ["div", "img", "p"].map((tag) => document.createElement(tag));
  const show = () => {
    image.src = model.get("still").src;
    caption.textContent = model.get("still").words;
  };
  image.style.maxWidth = "100%";
  figure.append(image, caption);
  model.on("change:still", show);
  show();
  return figure;
}

async function render({ model, el }) {
  const still = stillOf(model);
  const host = document.createElement("div");
  // Out of sight until Python answers, yet of the size that it will have.
  host.style.cssText = "position: absolute; top: 0; width: 100%; visibility: hidden";
  const frame = el.appendChild(document.createElement("div"));
  frame.style.cssText = "position: relative; overflow: clip";
  frame.append(still, host);

  const sources = model.get("sources");
  const addresses = new Map();
  const { mount } = await import(addressOf("editor.js", sources, addresses));
  addresses.forEach(URL.revokeObjectURL);

  const editor = mount(host, sources["editor.css"], (request) => model.send(request));
  model.on("msg:custom", (reply) => {
    still.remove();
    host.style.cssText = "";
    editor.receive(reply);
  });
  // Jupyter's signs that the kernel has restarted, and that the widget was closed.
  model.on("comm_live_update", editor.cutOff);
  model.on("comm:close", editor.cutOff);
  return () => editor.close();
}

export default { render };
