// Requests to Python and its replies. Each request gets one reply, in order.

import { say } from "./words.js";

const SLOW = 200; // milliseconds before a wait is shown
const SILENT = 8000; // and before it needs explaining

export class Connection {
  #send;
  #hear;
  #page = Math.random().toString(36).slice(2);
  #count = 0;
  #acts = new Map(); // the requests that await their reply, by number
  #asked = null; // the number of the one preview on its way
  #next = null; // the preview to ask for after it
  #stale = 0; // previews up to this number are of no more use
  #timers = [];

  /** `hear` has `view`, `preview` and `waiting`, which are called as replies come or fail to. */
  constructor(send, hear) {
    this.#send = send;
    this.#hear = hear;
  }

  /** Ask for something that may change the game. A drop's preview stays until it is answered. */
  act(request) {
    this.#forgetPreviews();
    if (request.do !== "drop") this.#hear.preview(null);
    this.#acts.set(this.#post(request), request);
    if (this.#acts.size === 1) this.#watch();
  }

  /** Ask what would happen. Only the latest waits its turn, so Python never falls behind. */
  preview(request) {
    if (this.#asked === null) this.#asked = this.#post(request);
    else this.#next = request;
  }

  dropPreview() {
    this.#forgetPreviews();
    this.#hear.preview(null);
  }

  /** Whether something that the player did awaits its reply. Opening and resizing do not count. */
  get acting() {
    return [...this.#acts.values()].some((request) => request.do !== "open");
  }

  get idle() {
    return this.#acts.size === 0 && this.#asked === null;
  }

  receive(reply) {
    const number = reply.page === this.#page ? reply.number : null;
    if (reply.wait) {
      this.close();
      this.#hear.waiting(reply.wait);
      return;
    }
    if (reply.view) {
      const request = this.#acts.get(number);
      this.#acts.delete(number);
      this.#watch();
      this.#hear.preview(null);
      this.#hear.view(reply.view, request);
    }
    if (number !== null && number === this.#asked) {
      if (number > this.#stale) this.#hear.preview(reply.preview ?? null);
      const next = this.#next;
      this.#asked = this.#next = null;
      if (next) this.preview(next);
    }
  }

  close() {
    this.#timers.splice(0).forEach(clearTimeout);
  }

  #forgetPreviews() {
    this.#stale = this.#count;
    this.#next = null;
  }

  #post(request) {
    const number = ++this.#count;
    this.#send({ ...request, page: this.#page, number });
    return number;
  }

  #watch() {
    this.close();
    this.#hear.waiting(null);
    if (this.#acts.size === 0) return;
    const silent =
      "Python is busy, or has stopped. If it has, open the editor again: the game is kept.";
    this.#timers.push(
      setTimeout(() => this.#hear.waiting(say("Working…")), SLOW),
      setTimeout(() => this.#hear.waiting(say(silent)), SILENT),
    );
  }
}
