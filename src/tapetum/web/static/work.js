// The page's copy of the server's work on one video. The server decides everything; this asks and listens.

import { get, post } from "./api.js";
import { complain } from "./messages.js";
import { Target } from "./rows.js";

const POLL_MILLISECONDS = 150;
const RUN_POLL_MILLISECONDS = 300; // each report of a run brings a picture, which takes time from the tracker

export class Work {
  /** The server's last report; see state.py. */
  state = null;
  targets = [];
  onChange = () => {};
  #doubtful;
  #queue = Promise.resolve();
  #timer;

  constructor(video, doubtful) {
    this.video = video;
    this.#doubtful = doubtful;
  }

  target(id) {
    return this.targets.find((target) => target.id === id);
  }

  async load() {
    clearTimeout(this.#timer);
    const state = await get("state", { video: this.video, since: this.state?.version });
    this.targets = state.targets.map((fresh) => {
      const target = this.target(fresh.id) ?? new Target(fresh.id, this.#doubtful);
      target.update(fresh);
      return target;
    });
    this.state = state;
    if (state.counting || state.saving || state.tracking?.running || state.download?.running) {
      this.#timer = setTimeout(this.refresh, state.tracking?.running ? RUN_POLL_MILLISECONDS : POLL_MILLISECONDS);
    }
    this.onChange();
  }

  refresh = () => this.#inTurn(() => this.load());

  /** Resolves, once the page has the outcome, to whether the server agreed. */
  send(action, body) {
    return this.#inTurn(async () => {
      try {
        await post(action, { video: this.video }, body);
      } finally {
        await this.load();
      }
    });
  }

  // One at a time, so that edits arrive in the order in which they were made.
  #inTurn(task) {
    this.#queue = this.#queue.then(task).then(() => true, complain);
    return this.#queue;
  }
}
