// The editor's page, put together. It knows no game: it shows the view that Python sends.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { showCommands } from "./commands.js";
import { Connection } from "./connection.js";
import { button, div, html } from "./dom.js";
import { picture } from "./drawing.js";
import { showForms } from "./forms.js";
import { Gestures } from "./gestures.js";
import { followTheme, keepEventsIn } from "./host.js";
import { nameOf } from "./keys.js";
import { Log } from "./log.js";
import { Photo } from "./photo.js";
import { Verdict } from "./verdict.js";

const ZOOM_STEP = 1.5;
const PAUSE = 500; // milliseconds for which a bot's move is shown before the next
const SETTLED = 200; // and for which a new size must hold before the board is drawn for it

/** Build the editor in `host`. It calls `send` with each request, and must `receive` the replies. */
export function mount(host, style, send) {
  const editor = new Editor(send);
  host.attachShadow({ mode: "open" }).append(html("style", {}, style), editor.element);
  keepEventsIn(host);
  return editor;
}

class Editor {
  element = div("editor");
  #board = new Board();
  #verdict = new Verdict();
  #bar = div("bar");
  #status = div("status");
  #commands = div("commands");
  #forms = div("forms");
  #notice = div("notice");
  #waiting = div("waiting");
  #offer = div("banner offer", html("span"), div("choices"));
  #legend = div("legend");
  #connection;
  #gestures;
  #log;
  #photo;
  #keys = new Set();
  #room = null;
  #timers = {};
  #resizing = new ResizeObserver(() => this.#resized());
  #leaveTheme = followTheme(this.element);

  constructor(send) {
    const post = (request) => {
      this.element.ariaBusy = true;
      send(request);
    };
    this.#connection = new Connection(post, {
      view: (view) => this.#update(view),
      preview: (feedback) => this.#preview(feedback),
      waiting: (words) => this.#waiting.replaceChildren(words ?? ""),
    });
    this.#gestures = new Gestures(this.#board, this.#connection);
    this.#log = new Log(this.#connection);
    this.#photo = new Photo(this.#board, (words) => this.#tell({ words, legal: false }));
    this.#layOut();
    this.element.tabIndex = 0;
    this.element.addEventListener("keydown", (event) => this.#key(event));
    this.element.addEventListener("click", (event) => this.#clicked(event));
    this.#board.element.addEventListener("pointerdown", () => this.focus(), { capture: true });
    this.#resizing.observe(this.#board.element);
  }

  receive = (reply) => {
    this.#connection.receive(reply);
    this.element.ariaBusy = !this.#connection.idle;
  };

  focus() {
    this.element.focus({ preventScroll: true });
  }

  cutOff() {
    this.close();
    this.element.classList.add("cut-off");
    this.#waiting.replaceChildren("The editor has stopped. Open it again to take the game up.");
  }

  close() {
    Object.values(this.#timers).forEach(clearTimeout);
    this.#resizing.disconnect();
    this.#connection.close();
    this.#leaveTheme();
  }

  #layOut() {
    const { camera } = this.#board;
    const viewing = div(
      "viewing",
      button("+", "Zoom in (+)", () => camera.zoomBy(ZOOM_STEP)),
      button("−", "Zoom out (−)", () => camera.zoomBy(1 / ZOOM_STEP)),
      button("Fit", "Show the whole board (0)", () => camera.fit()),
      button("Legend", "Legend", () => this.#legend.toggleAttribute("hidden")),
      button("Full screen", "Full screen", () =>
        document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen(),
      ),
    );
    this.#legend.hidden = this.#offer.hidden = true;
    const over = [this.#legend, this.#offer, this.#waiting, this.#photo.pinning];
    const controls = div("controls", this.#commands, this.#forms, this.#photo.controls);
    this.element.append(
      this.#bar,
      div("stage", this.#board.element, ...over),
      div("foot", this.#notice, viewing),
      div("side", this.#status, this.#verdict.element, controls, this.#log.element),
    );
  }

  #update(view) {
    const at = (place) => view.commands.filter((command) => command.place === place);
    const focused = this.element.matches(":focus-within");
    this.element.classList.toggle("setting-up", view.setting_up);
    this.#board.update(view);
    this.#verdict.update(view.prompt);
    this.#status.textContent = view.status;
    this.#tell(view.notice);
    showCommands(this.#bar, at("bar"), this.#connection);
    showCommands(this.#commands, at("side"), this.#connection);
    showCommands(this.#offer.lastChild, at("offer"), this.#connection);
    showForms(this.#forms, view.forms, this.#connection);
    this.#log.update(view.log);
    this.#offer.firstChild.textContent = view.offer;
    this.#offer.hidden = !view.offer;
    this.#photo.controls.hidden = !view.setting_up;
    this.#photo.refit();
    if (view.scene) this.#legend.replaceChildren(picture(view.scene.legend));
    // Keys would go to the notebook if the control that had them has just been taken away.
    if (focused && !this.element.querySelector(":focus:enabled")) this.focus();

    this.#keys = new Set(view.commands.flatMap((command) => command.keys));
    this.#gestures.settle(view.wants_hover);
    clearTimeout(this.#timers.bot);
    if (view.goes_on)
      this.#timers.bot = setTimeout(() => this.#connection.act({ do: "go-on" }), PAUSE);
  }

  #preview(feedback) {
    this.#board.preview(feedback);
    this.#verdict.preview(feedback);
    if (feedback) this.#gestures.twist(feedback.twist);
  }

  #tell({ words, legal }) {
    this.#notice.textContent = this.#notice.title = words;
    this.#notice.dataset.finding = legal === false ? "illegal" : "";
  }

  /** After a button is clicked, Enter must play the move and not press that button again. */
  #clicked(event) {
    if (event.detail > 0 && !event.target.closest("label, input, select")) this.focus();
  }

  #key(event) {
    const key = nameOf(event);
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[key];
    const isArrow = /(left|right|up|down)$/.test(key);
    if (event.target.matches("input, select")) {
      if (!["enter", "escape", "ctrl+s"].includes(key)) return;
      this.focus(); // which hands in what was typed
      if (key === "ctrl+s") this.#connection.act({ do: "key", key });
    } else if (event.target.matches("button, summary") && ["enter", " "].includes(key)) return;
    else if (zoom !== undefined) this.#board.camera.zoomBy(zoom);
    else if (key === "escape" && this.#gestures.cancel())
      this.#connection.act({ do: "cancel-drag" });
    else if (this.#gestures.dragging ? isArrow : this.#mayTake(key)) {
      if (isArrow || !event.repeat)
        this.#connection.act({ do: "key", key, ...this.#gestures.whereabouts });
    } else if (!isArrow && key !== " ") return;
    event.preventDefault();
  }

  /** While a reply is on its way, the keys that it will bring are not known yet. */
  #mayTake(key) {
    return (
      this.#keys.has(key) ||
      (!this.#connection.idle && /^(.|enter|backspace|(shift\+)?(left|right)|up|down)$/.test(key))
    );
  }

  #resized() {
    const { stage } = this.#board;
    if (!stage[0]) return; // hidden, for now
    this.#board.reframe();
    const room = Camera.room(stage);
    clearTimeout(this.#timers.resize);
    if (String(room) === String(this.#room)) return;
    const open = () => {
      this.#room = room;
      this.#connection.act({ do: "open", room });
    };
    if (this.#room) this.#timers.resize = setTimeout(open, SETTLED);
    else open();
  }
}
