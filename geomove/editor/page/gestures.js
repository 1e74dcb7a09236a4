// Telling clicks, drags, pans and pinches apart, for mouse, pen and touch alike.

// In pixels: how far a click may slip, how near its start a drop cancels, and how far a grip reaches.
const MOUSE = { slip: 8, home: 6, slop: 3 };
const FINGER = { slip: 12, home: 10, slop: 12 };
// In setting up, a few pixels are an inch of a real table, and a slip is easily undone.
const FINE_MOUSE = { ...MOUSE, slip: 3, home: 0 };
const FINE_FINGER = { ...FINGER, slip: 7, home: 0 };
const DOUBLE_CLICK = 400; // milliseconds

export class Gestures {
  #wantsHover = false; // whether Python has something to say of each place under the pointer
  #board;
  #connection;
  #fingers = new Map();
  #press = null; // the press that is becoming a click, a drag or a pan
  #over = null; // the last event of a pointer that is over the board
  #twist = 0;
  #lastClick = null;
  #fine = false;

  constructor(board, connection) {
    this.#board = board;
    this.#connection = connection;
    const on = (type, handle) => board.element.addEventListener(type, handle, { passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", (event) => {
      this.#fingers.delete(event.pointerId);
      if (this.cancel()) connection.act({ do: "cancel-drag" });
    });
    on("pointerleave", () => {
      this.#over = null;
      if (!this.#press) connection.dropPreview();
    });
    on("wheel", (event) => this.#wheel(event));
    // Or the browser takes a quick drag for a fling, and the next tap for a wish to stop it.
    on("touchmove", (event) => event.preventDefault());
    on("contextmenu", (event) => event.preventDefault());
  }

  /** Where the pointer is, and what it drags, as Python takes them. */
  get whereabouts() {
    if (!this.#over) return {};
    const pointer = this.#pointer(this.#over, true);
    return this.dragging ? { pointer, start: this.#press.start } : { pointer };
  }

  /** Python has answered: its own ghost takes over from the one that was dropped. */
  settle(wantsHover, fine) {
    this.#fine = fine;
    this.#wantsHover = wantsHover;
    if (!this.dragging) {
      this.#twist = 0;
      this.#board.grips.release();
    }
    this.#follow();
  }

  /** Ask again what would happen where the pointer is. */
  #follow() {
    if (this.dragging) this.#connection.preview({ do: "drag", ...this.whereabouts });
    else if (this.#wantsHover && this.#over && !this.#press) {
      this.#connection.preview({ do: "hover", ...this.whereabouts });
    }
  }

  /** Turn the dragged ghost, as the arrow keys have told Python to. */
  twist(degrees) {
    if (degrees === this.#twist) return;
    this.#twist = degrees;
    if (this.dragging) this.#carry();
  }

  /** Give up the press, and say whether it was dragging something. */
  cancel() {
    const dragging = this.dragging;
    this.#press = null;
    this.#twist = 0;
    this.#board.grips.release();
    this.#connection.dropPreview();
    return dragging;
  }

  get dragging() {
    return Boolean(this.#press?.moved && this.#press.grip);
  }

  #hand(event) {
    if (event.pointerType === "touch") return this.#fine ? FINE_FINGER : FINGER;
    return this.#fine ? FINE_MOUSE : MOUSE;
  }

  #gripAt(event, click = false) {
    const { camera, grips } = this.#board;
    const at = camera.toBoard(this.#board.pixelOf(event));
    return grips.at(at, camera.scale, this.#hand(event).slop, click);
  }

  #pointer(event, click = false) {
    return {
      at: this.#board.camera.toBoard(this.#board.pixelOf(event)),
      on: this.#gripAt(event, click)?.key ?? null,
      touch: event.pointerType === "touch",
      shift: event.shiftKey,
    };
  }

  #down(event) {
    event.preventDefault();
    this.#over = event;
    if (event.button === 2) {
      this.#connection.act({ do: "key", key: "enter", ...this.whereabouts });
      return;
    }
    this.#board.element.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, event);
    if (this.#fingers.size > 1) {
      this.cancel();
      return;
    }
    const grip = event.button === 0 ? this.#gripAt(event) : undefined;
    this.#press = {
      event,
      grip: grip?.kind === "choice" ? undefined : grip,
      start: this.#pointer(event),
      click: this.#pointer(event, true), // where it went down, in case the page scrolls
      moved: false,
    };
  }

  #move(event) {
    const last = this.#fingers.get(event.pointerId);
    const press = this.#press;
    this.#over = event;
    if (last && this.#fingers.size > 1) this.#pinch(last, event);
    else if (!press) {
      this.#board.element.dataset.over = this.#gripAt(event)?.kind ?? "";
      this.#follow();
    } else if (press.moved || apart(press.event, event) > this.#hand(event).slip) {
      const from = press.moved ? last : press.event;
      press.moved = true;
      if (press.grip) {
        this.#carry();
        this.#follow();
      } else {
        this.#connection.dropPreview();
        this.#board.camera.pan([event.clientX - from.clientX, event.clientY - from.clientY]);
      }
    }
    if (last) this.#fingers.set(event.pointerId, event);
  }

  #up(event) {
    const press = this.#press;
    this.#fingers.delete(event.pointerId);
    this.#over = event.pointerType === "touch" ? null : event;
    if (!press) return;
    if (this.dragging && this.#isDropped(press, event)) {
      this.#press = null;
      this.#connection.act({ do: "drop", start: press.start, pointer: this.#pointer(event) });
    } else if (this.cancel()) this.#connection.act({ do: "cancel-drag" });
    else if (!press.moved && press.event.button === 0) this.#click(press);
  }

  #click({ event, click }) {
    const last = this.#lastClick;
    const isSoon = last !== null && event.timeStamp - last.timeStamp < DOUBLE_CLICK;
    const double = isSoon && apart(last, event) <= this.#hand(event).slip;
    this.#lastClick = event;
    this.#connection.act({ do: "click", pointer: { ...click, double } });
  }

  /** A piece that is let go near its start, or off the stage, is put back. */
  #isDropped(press, event) {
    const { stage } = this.#board;
    const onStage = this.#board.pixelOf(event).every((at, i) => at >= 0 && at <= stage[i]);
    return onStage && apart(press.event, event) > this.#hand(event).home;
  }

  #carry() {
    const { grip, start } = this.#press;
    this.#board.grips.carry(grip, start.at, this.#pointer(this.#over).at, this.#twist);
  }

  #pinch(last, event) {
    const other = [...this.#fingers.values()].find((one) => one.pointerId !== event.pointerId);
    const { camera } = this.#board;
    const factor = Math.max(apart(other, event), 1) / Math.max(apart(other, last), 1);
    const [one, two] = [other, event].map((finger) => this.#board.pixelOf(finger));
    camera.pan([(event.clientX - last.clientX) / 2, (event.clientY - last.clientY) / 2]);
    camera.zoomBy(factor, [(one[0] + two[0]) / 2, (one[1] + two[1]) / 2]);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a trackpad comes as a wheel with the control key, in much smaller steps.
    const step = Math.min(Math.max(pixels * (event.ctrlKey ? 0.01 : 0.002), -0.4), 0.4);
    this.#board.camera.zoomBy(Math.exp(-step), this.#board.pixelOf(event));
  }
}

/** Measured on the screen, so that a page which scrolls does not count as a hand that moves. */
function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
