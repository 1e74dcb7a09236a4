// The editor's page, put together. It knows no game: it shows the view that Python sends.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { showCommands } from "./commands.js";
import { Connection } from "./connection.js";
import { button, div, html } from "./dom.js";
import { picture } from "./drawing.js";
import { showForms } from "./forms.js";
import { Gestures } from "./gestures.js";
import { Graph } from "./graph.js";
import { followTheme, keepEventsIn } from "./host.js";
import { nameOf } from "./keys.js";
import { Log } from "./log.js";
import { Photo } from "./photo.js";
import { Verdict } from "./verdict.js";
import { say, setWords } from "./words.js";

const ZOOM_STEP = 1.5;
const PAUSE = 800; // milliseconds for which a bot's move is shown before the next
const SETTLED = 200; // and for which a new size must hold before the board is drawn for it
const DOUBLE_PRESS = 500; // and within which a second press of a guarded command is a slip
// The keys that a drop-down, a tick box or a slider needs for itself.
const OWN_KEYS = /^(left|right|up|down|home|end|page(up|down)| |(shift\+)?(tab|shift)|alt|f\d+)$/;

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
  #side = div("side");
  #status = div("status");
  #commands = div("commands");
  #forms = div("forms");
  #notice = div("notice");
  #waiting = div("waiting");
  #questions = div("banner questions");
  #legend = div("legend");
  #connection;
  #gestures;
  #log;
  #graph;
  #photo;
  #byKey = new Map();
  #lastGuarded = -Infinity;
  #byKeyboard = false; // whether the last input was a key
  #room = null;
  #timers = {};
  #resizing = new ResizeObserver(() => this.#resized());
  #leaveTheme = followTheme(this.element);

  constructor(send) {
    const post = (request) => {
      this.element.ariaBusy = true;
      try {
        send(request);
      } catch {
        this.cutOff(); // as when a notebook's kernel has gone
      }
    };
    this.#connection = new Connection(post, {
      view: (view, request) => this.#update(view, request),
      preview: (feedback) => this.#preview(feedback),
      waiting: (words) => this.#wait(words ?? ""),
    });
    this.#gestures = new Gestures(this.#board, this.#connection);
    this.#log = new Log(this.#connection);
    this.#graph = new Graph(this.#connection);
    this.#photo = new Photo(this.#board, (words) => this.#tell({ words, legal: false }));
    this.#layOut();
    this.element.tabIndex = 0;
    this.element.addEventListener("keydown", (event) => this.#key(event));
    this.element.addEventListener("click", (event) => this.#clicked(event));
    this.element.addEventListener("change", (event) => this.#changed(event));
    this.element.addEventListener("pointerdown", () => {
      this.#byKeyboard = false;
    });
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

  /** Python has gone for good, so nothing may look as if it still worked. */
  cutOff = () => {
    this.close();
    this.#wait(say("The editor has stopped. Open it again to take the game up."));
    this.element.classList.add("cut-off");
    this.element.inert = true;
  };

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
      button("+", () => camera.zoomBy(ZOOM_STEP), "Zoom in (+)"),
      button("−", () => camera.zoomBy(1 / ZOOM_STEP), "Zoom out (−)"),
      button("Fit", () => camera.fit(), "Show the whole board (0)"),
      button("Legend", () => this.#legend.toggleAttribute("hidden")),
      button("Full screen", () =>
        document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen(),
      ),
    );
    this.#legend.hidden = true;
    const over = [this.#legend, this.#waiting, this.#photo.pinning, this.#questions];
    const controls = div("controls", this.#commands, this.#forms, this.#photo.controls);
    const story = [this.#log.element, this.#graph.element];
    this.#side.append(this.#status, this.#verdict.element, controls, ...story);
    this.element.append(
      this.#bar,
      div("stage", this.#board.element, ...over),
      this.#notice,
      viewing,
      this.#side,
    );
  }

  /** `request` is what this page asked, if the view answers that. */
  #update(view, request) {
    setWords(view.words);
    const at = (place) => view.commands.filter((command) => command.place === place);
    const focused = this.element.matches(":focus-within");
    this.element.classList.toggle("setting-up", view.setting_up);
    this.#board.update(view);
    this.#verdict.update(view.prompt);
    // On a phone the verdict may have been scrolled away.
    if (["click", "drop"].includes(request?.do)) this.#side.scrollTop = 0;
    this.#status.textContent = view.status;
    this.#tell(view.notice);
    const press = (command) => this.#press(command, { do: "command", id: command.id });
    showCommands(this.#bar, at("bar"), press);
    showCommands(this.#commands, at("side"), press);
    showCommands(this.#questions, at("question"), press);
    showForms(this.#forms, view.forms, this.#connection);
    this.#graph.update(view.graph);
    this.#log.update(view.log, request?.do !== "go-on");
    this.#photo.controls.hidden = !view.setting_up;
    this.#photo.refit();
    if (view.scene) this.#legend.replaceChildren(picture(view.scene.legend));
    // Keys would go to the notebook if the control that had them has just been taken away.
    if (focused && !this.element.querySelector(":focus:enabled")) this.focus();

    this.#byKey = new Map(view.commands.flatMap((one) => one.keys.map((key) => [key, one])));
    this.#gestures.settle(view.wants_hover, view.setting_up);
    clearTimeout(this.#timers.bot);
    if (view.goes_on)
      this.#timers.bot = setTimeout(() => this.#connection.act({ do: "go-on" }), PAUSE);
  }

  #preview(feedback) {
    this.#board.preview(feedback);
    this.#verdict.preview(feedback);
    if (feedback) this.#gestures.twist(feedback.twist);
  }

  #wait(words) {
    if (!this.element.inert) this.#waiting.textContent = words;
  }

  #press(command, request) {
    if (command?.guarded) {
      const isSlip =
        this.#connection.acting || performance.now() - this.#lastGuarded < DOUBLE_PRESS;
      if (isSlip) return;
      this.#lastGuarded = performance.now();
    }
    this.#connection.act(request);
  }

  #tell({ words, legal }) {
    this.#notice.textContent = words;
    this.#notice.dataset.finding = legal === false ? "illegal" : "";
  }

  /** After a button is clicked, Enter must play the move and not press that button again. */
  #clicked(event) {
    if (event.detail > 0 && !event.target.closest("label, input, select, textarea")) this.focus();
  }

  /** Once the mouse has made a choice, the arrow keys are the board's again. */
  #changed({ target }) {
    if (!target.matches(".text") && !this.#byKeyboard) this.focus();
  }

  #key(event) {
    this.#byKeyboard = true;
    const { target } = event;
    const named = nameOf(event);
    // Shift and a letter is just that letter, unless a command has a use for both.
    const key = this.#byKey.has(named) ? named : named.replace(/^shift\+(?=.$)/, "");
    if (target.matches(".text")) {
      const isNewLine = key === "enter" && target.matches("textarea");
      if (isNewLine || !["enter", "escape", "ctrl+s"].includes(key)) return;
      if (key === "escape") target.value = target.defaultValue;
      this.focus(); // which hands in what was typed
      if (key === "ctrl+s") this.#connection.act({ do: "key", key });
      event.preventDefault();
    } else if (target.matches("input, select")) {
      if (OWN_KEYS.test(key)) return;
      this.focus();
      this.#boardKey(key, event);
      event.preventDefault();
    } else if (!(target.matches("button, summary") && ["enter", " "].includes(key))) {
      this.#boardKey(key, event);
    }
  }

  #boardKey(key, event) {
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[key];
    const isArrow = /(left|right|up|down)$/.test(key);
    if (zoom !== undefined) this.#board.camera.zoomBy(zoom);
    else if (key === "escape" && this.#gestures.cancel()) {
      this.#connection.act({ do: "cancel-drag" });
    } else if (this.#gestures.dragging ? isArrow : this.#mayTake(key)) {
      // A key that is held down must not get ahead of Python.
      if (!event.repeat || (isArrow && !this.#connection.acting)) {
        this.#press(this.#byKey.get(key), { do: "key", key, ...this.#gestures.whereabouts });
      }
    } else if (!isArrow && key !== " ") return;
    event.preventDefault();
  }

  /** While a reply is on its way, the keys that it will bring are not known yet. */
  #mayTake(key) {
    return (
      this.#byKey.has(key) ||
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
