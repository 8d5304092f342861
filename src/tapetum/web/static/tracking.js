// The panel that chooses a tracker, starts and stops it, and shows its progress.

import { $, element, setText } from "./dom.js";
import { complain } from "./messages.js";

const STARTING = "Starting. A first run also compiles, or downloads its model.";

function offer(select, names, chosen) {
  const options = [...new Set([...names, chosen])].map((name) => element("option", { value: name }, name || "default"));
  select.replaceChildren(...options);
  select.value = chosen;
}

function progressText({ done, total, rate }) {
  if (!rate) return STARTING;
  const seconds = Math.ceil(Math.max(total - done, 0) / rate);
  const left = total ? ` · ${seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left` : "";
  return `${done} frames · ${rate.toFixed(rate < 10 ? 1 : 0)} a second${left}`;
}

function restingText({ targets, saving, unsaved, tracking, pending }) {
  if (saving) return "Saving…";
  if (unsaved) return "The rows are not saved. The next edit tries again.";
  if (!targets.length) return "";
  return tracking && !tracking.completed && pending.length ? "Stopped. The rows so far are saved." : "All changes are saved.";
}

export class TrackingPanel {
  /** Whether a run has been asked for, and the server has yet to answer. */
  starting = false;
  #work;
  #start;
  #applied = "";
  #problem = null;

  constructor(work, start, redraw) {
    this.#work = work;
    this.#start = start;
    for (const id of ["tracker", "enhancer", "backwards"]) $(id).onchange = redraw;
  }

  /** A choice costs nothing until Track is pressed. */
  get chosen() {
    return { tracker: $("tracker").value, enhancer: $("enhancer").value || null, backwards: $("backwards").checked };
  }

  get running() {
    return Boolean(this.#work.state.tracking?.running);
  }

  draw() {
    const { settings, tracking, pending, targets, folder, unsaved, warning } = this.#work.state;
    if (JSON.stringify(settings) !== this.#applied) {
      this.#applied = JSON.stringify(settings);
      offer($("tracker"), this.#start.trackers, settings.tracker);
      offer($("enhancer"), ["", ...this.#start.enhancers], settings.enhancer ?? "");
      $("backwards").checked = settings.backwards;
    }
    const isDone = targets.length > 0 && !pending.length && JSON.stringify(this.chosen) === this.#applied;
    setText($("track"), this.running ? "Stop" : isDone ? "Tracked" : "Track");
    $("track").classList.toggle("stops", this.running);
    $("track").disabled = !this.running && (isDone || this.starting || !targets.length);
    $("progress").value = this.running && tracking.total ? tracking.done / tracking.total : 0;
    setText($("status"), this.running ? progressText(tracking) : this.starting ? STARTING : restingText(this.#work.state));
    $("status").title = `In ${folder}`;
    const problem = tracking?.error ?? (unsaved && `The rows are not saved: ${unsaved}`) ?? warning;
    if (problem && problem !== this.#problem) complain(problem);
    this.#problem = problem;
  }

  async toggle() {
    this.#problem = null;
    if (this.running) return this.#work.send("stop");
    this.starting = true;
    await this.#work.send("track", this.chosen);
    this.starting = false;
    this.#work.onChange();
  }
}
