// What a target's keyframes and rows say about a frame. A row is [frame, confidence, ...box],
// whose box has no width while the target is lost.

/** The { state, confidence, box } of a row. */
export function reading(row, doubtful) {
  if (!row) return { state: "untracked" };
  const [, confidence, ...box] = row;
  if (!box[2]) return { state: "lost", confidence };
  return { state: confidence < doubtful ? "doubtful" : "tracking", confidence, box };
}

export class Target {
  label = "";
  /** [frame, box or null], in order. */
  keyframes = [];
  /** By frame. */
  rows = [];

  constructor(id, doubtful) {
    this.id = id;
    this.doubtful = doubtful;
  }

  /** The server's rows replace ours from `start` to just before `stop`. */
  update({ label, keyframes, rows, changed: [start, stop] }) {
    Object.assign(this, { label, keyframes });
    this.rows.fill(undefined, start, stop);
    for (const row of rows) this.rows[row[0]] = row;
  }

  hasKeyframeAt(frame) {
    return this.#keyframeUpTo(frame)[0] === frame;
  }

  #keyframeUpTo(frame) {
    let [low, high] = [0, this.keyframes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.keyframes[middle][0] <= frame) low = middle + 1;
      else high = middle;
    }
    return this.keyframes[low - 1] ?? [];
  }

  at(frame) {
    const [place, box] = this.#keyframeUpTo(frame);
    if (box === null) return { state: "absent" };
    return place === frame ? { state: "keyframe", confidence: 1, box } : reading(this.rows[frame], this.doubtful);
  }

  /** Whether a run of doubtful or lost frames begins here. */
  doubtBeginsAt(frame) {
    const inDoubt = (place) => ["doubtful", "lost"].includes(this.at(place).state);
    return inDoubt(frame) && !inDoubt(frame - 1);
  }
}
