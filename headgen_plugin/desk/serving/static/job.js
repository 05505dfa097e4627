// A request that an editor waits for. It shows that it runs, can be stopped, and leaves the page as it was if it fails.

import { Failure } from "./api.js";
import { byId } from "./dom.js";
import { complain, dismiss } from "./notice.js";

export class Job {
  #current = new AbortController();

  // `name` is the id of the button that starts it, and begins the ids of its status and its Stop button.
  constructor(name) {
    [this.status, this.stopper] = [byId(`${name}-status`), byId(`${name}-stop`)];
    this.stopper.addEventListener("click", () => {
      this.stop("Stopped");
      byId(name).focus();
    });
  }

  // `work` takes an abort signal, and gives what to say when it is done.
  async run(doing, work) {
    this.#current.abort();
    const { signal } = (this.#current = new AbortController());
    dismiss();
    this.#show(doing, true);
    try {
      const done = await work(signal);
      if (!signal.aborted) this.#show(done, false);
    } catch (failure) {
      if (signal.aborted) return;
      this.#show("", false);
      if (!(failure instanceof Failure)) throw failure;
      complain(failure, () => this.run(doing, work));
    }
  }

  stop(saying = "") {
    this.#current.abort();
    this.#show(saying, false);
  }

  #show(text, running) {
    this.status.textContent = text;
    this.status.classList.toggle("running", running);
    this.stopper.hidden = !running;
  }
}
