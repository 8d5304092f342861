// The list of targets, and which one is selected.

import { $, element, setText } from "./dom.js";

export const nameOf = ({ id, label }) => label || `Target ${id}`;

/** How far the list must scroll to show the row. Not `scrollIntoView`, which would move a narrow page too. */
function outOfView(row) {
  const [own, list] = [row, row.parentNode].map((node) => node.getBoundingClientRect());
  return Math.min(own.top - list.top, 0) + Math.max(own.bottom - list.bottom, 0);
}

export class TargetList {
  /** The selected target's id. One that the server does not know is new, and waits for its box. */
  selected = null;
  #known = [];
  #rows = new Map();
  #palette;
  #on;

  /** `on` has `change()`, `remove(id)`, and `rename(id, label)` if targets can be named. */
  constructor(palette, on) {
    this.#palette = palette;
    this.#on = on;
  }

  actions = {
    newTarget: () => (this.selected = this.#known.reduce((most, id) => Math.max(most, id), 0) + 1),
    previousTarget: () => this.#step(-1),
    nextTarget: () => this.#step(1),
  };

  #step(by) {
    const place = this.#known.indexOf(this.selected);
    this.selected = this.#known.at((place < 0 ? Math.min(by, 0) : place + by) % this.#known.length) ?? 1;
  }

  select = (id) => {
    this.selected = id;
    this.#on.change();
  };

  colour(id) {
    return this.#palette.colours[id % this.#palette.colours.length];
  }

  /** Lists `targets`, each { id, label, state, confidence, box }, and returns them as the stage's marks. */
  show(targets) {
    const ids = targets.map(({ id }) => id);
    const vanished = this.#known.includes(this.selected) && !ids.includes(this.selected);
    if (this.selected === null || vanished) this.selected = ids[0] ?? 1;
    this.#known = ids;
    const all = ids.includes(this.selected) ? targets : [...targets, { id: this.selected, state: "new" }];
    const marks = all.map((target) => ({
      ...target,
      name: nameOf(target),
      colour: this.colour(target.id),
      selected: target.id === this.selected,
    }));
    // Rows are kept while they last, so that typing in one goes on while a run updates it.
    const rows = new Map(marks.map(({ id }) => [id, this.#rows.get(id) ?? this.#makeRow(id)]));
    if (String([...rows.keys()]) !== String([...this.#rows.keys()])) $("targets").replaceChildren(...rows.values());
    this.#rows = rows;
    for (const mark of marks) this.#fill(rows.get(mark.id), mark);
    return marks;
  }

  #makeRow(id) {
    const name = element("input", { placeholder: nameOf({ id }), ariaLabel: "Name", spellcheck: false });
    name.onchange = () => this.#on.rename(id, name.value);
    name.onkeydown = (event) => event.key === "Enter" && name.blur();
    const cross = $("message").querySelector("svg").cloneNode(true);
    const remove = element("button", { className: "icon", title: "Remove the target" }, cross);
    remove.onclick = () => this.#on.remove(id);
    const row = element("li", {}, element("i"), name, element("span"), remove);
    row.onclick = (event) => remove.contains(event.target) || this.select(id);
    row.style.setProperty("--colour", this.colour(id));
    return row;
  }

  #fill(row, { label = "", selected, state, confidence }) {
    const [, name, status, remove] = row.children;
    if (selected && row.ariaCurrent !== "true") $("targets").scrollTop += outOfView(row);
    row.ariaCurrent = selected;
    if (name !== document.activeElement) name.value = label;
    name.disabled = state === "new" || !this.#on.rename;
    remove.disabled = state === "new";
    status.dataset.state = state;
    setText(status, state === "tracking" || state === "doubtful" ? `${Math.round(100 * confidence)}%` : state);
  }
}
