// A lane for each target with its confidence, lost spans and keyframes, under a ruler that scrubs.

import { $, blank, clamp, themed } from "./dom.js";
import { wheelFactor } from "./gestures.js";
import { nameOf } from "./targets.js";

const RULER = 20;
const LANE = 30;
const GAP = 4;
const LANE_PITCH = LANE + GAP;
const MARGIN = 6;
const SNAP = 5; // screen pixels, around a keyframe
const LEAST_SPAN = 30; // frames
// One column may stand for many frames, and shows the one that most needs a look.
const URGENCY = { untracked: 0, absent: 1, keyframe: 2, tracking: 2, doubtful: 3, lost: 4 };

export class Timeline {
  #canvas = $("timeline");
  #scroller = $("lanes");
  #lanes = new OffscreenCanvas(1, 1);
  #lanesShow = "";
  #work;
  #list;
  #zoom = 1;
  #first = 0;
  #revealed = null;

  /** `on` has `scrub(frame, isOver)` and `redraw()`. */
  constructor(work, list, on) {
    this.#work = work;
    this.#list = list;
    const canvas = this.#canvas;
    const scrub = (event, isOver) => on.scrub(this.#snapped(event), isOver);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (this.#targetAt(event)) list.select(this.#targetAt(event).id);
      scrub(event, true);
    };
    canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && scrub(event, false);
    canvas.onpointerup = (event) => scrub(event, true);
    this.#scroller.onscroll = on.redraw;
    canvas.onwheel = (event) => {
      event.preventDefault();
      const before = this.#frameAt(event.offsetX);
      this.#zoom = Math.max(Math.min(this.#zoom * wheelFactor(event), work.state.frames / LEAST_SPAN), 1);
      this.#scrollTo(this.#first + before - this.#frameAt(event.offsetX) + event.deltaX / this.#pitch);
      on.redraw();
    };
  }

  get #span() {
    return this.#work.state.frames / this.#zoom;
  }

  /** Screen pixels a frame. */
  get #pitch() {
    return (this.#canvas.clientWidth - 2 * MARGIN) / this.#span;
  }

  #x(frame) {
    return MARGIN + (frame - this.#first) * this.#pitch;
  }

  #frameAt(x) {
    return this.#first + (x - MARGIN) / this.#pitch;
  }

  #targetAt(event) {
    const lane = Math.floor((event.offsetY - this.#laneTop(0)) / LANE_PITCH);
    return event.offsetY < RULER ? undefined : this.#work.targets[lane];
  }

  #laneTop(lane) {
    return RULER + lane * LANE_PITCH - this.#scroller.scrollTop;
  }

  /** Scrolls to the selected target's lane, once. */
  #revealSelected() {
    const lane = this.#work.targets.findIndex(({ id }) => id === this.#list.selected);
    if (lane < 0 || this.#list.selected === this.#revealed) return;
    this.#revealed = this.#list.selected;
    const top = this.#laneTop(lane);
    this.#scroller.scrollTop += top - clamp(top, RULER, this.#canvas.clientHeight - LANE_PITCH);
  }

  #snapped(event) {
    const near = this.#targetAt(event)?.keyframes.find(([frame]) => Math.abs(this.#x(frame + 0.5) - event.offsetX) < SNAP);
    return near?.[0] ?? Math.floor(this.#frameAt(event.offsetX));
  }

  #scrollTo(first) {
    this.#first = clamp(first, 0, this.#work.state.frames - this.#span);
  }

  reveal(frame) {
    if (frame < this.#first || frame >= this.#first + this.#span) this.#scrollTo(frame - this.#span / 2);
  }

  draw(frame) {
    const { targets, state } = this.#work;
    this.#canvas.parentNode.style.height = `${RULER + Math.max(targets.length, 1) * LANE_PITCH}px`;
    this.#revealSelected();
    const context = blank(this.#canvas);
    const { width, height, clientWidth, clientHeight } = this.#canvas;
    // The lanes cost a look at every row, so a step to another frame reuses them.
    const view = [this.#first, this.#span, this.#scroller.scrollTop, width, height];
    const showing = JSON.stringify([state.version, state.pending, this.#list.selected, view]);
    if (showing !== this.#lanesShow) {
      this.#lanesShow = showing;
      this.#drawLanes(Object.assign(this.#lanes, { width, height }).getContext("2d"));
    }
    context.drawImage(this.#lanes, 0, 0, clientWidth, clientHeight);
    context.font = context.font.replace("12px", "10px");
    if (targets.length > 1) this.#drawNames(context);
    context.clearRect(0, 0, clientWidth, RULER);
    this.#drawRuler(context);
    const x = Math.round(this.#x(frame + 0.5));
    context.fillStyle = themed("text");
    context.fillRect(x - 1, RULER - 5, 2, clientHeight);
    context.fill(new Path2D(`M${x - 5} ${RULER - 8}h10l-5 7z`));
  }

  #drawNames(context) {
    context.fillStyle = themed("text");
    this.#work.targets.forEach((target, lane) => context.fillText(nameOf(target), MARGIN + 10, this.#laneTop(lane) + LANE - 7));
  }

  #drawRuler(context) {
    const least = Math.max(70 / this.#pitch, 1);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((times) => times * decade).find((frames) => frames >= least);
    context.fillStyle = themed("dim");
    for (let frame = Math.ceil(this.#first / step) * step; frame < this.#first + this.#span; frame += step) {
      const x = Math.round(this.#x(frame + 0.5));
      context.fillRect(x, 3, 1, 10);
      context.fillText(frame, x + 4, 8);
    }
  }

  #drawLanes(context) {
    const { targets } = this.#work;
    context.scale(devicePixelRatio, devicePixelRatio);
    for (let lane = 0; lane < Math.max(targets.length, 1); lane++) {
      const top = this.#laneTop(lane);
      if (top + LANE < RULER || top > this.#canvas.clientHeight) continue;
      Object.assign(context, { globalAlpha: 1, fillStyle: themed("ground") });
      context.fillRect(MARGIN, top, this.#span * this.#pitch, LANE);
      if (!targets[lane]) continue;
      this.#drawConfidence(context, targets[lane], top);
      this.#drawKeyframes(context, targets[lane], top);
    }
  }

  #drawKeyframes(context, target, top) {
    Object.assign(context, { globalAlpha: 1, strokeStyle: themed("night") });
    for (const [frame, box] of target.keyframes) {
      const diamond = new Path2D(`M${this.#x(frame + 0.5)} ${top + LANE / 2 - 6}l6 6-6 6-6-6z`);
      context.fillStyle = themed(box ? "text" : "dim");
      context.fill(diamond);
      context.stroke(diamond);
    }
  }

  #drawConfidence(context, target, top) {
    const inks = Object.fromEntries(["doubtful", "lost", "absent"].map((state) => [state, themed(state)]));
    const pending = this.#work.state.pending.filter(([id]) => id === target.id);
    const strength = target.id === this.#list.selected ? 1 : 0.6;
    const [origin, pitch, end] = [this.#first, this.#pitch, this.#span * this.#pitch];
    for (let x = 0; x < end; x++) {
      const first = Math.floor(origin + x / pitch);
      const { state, confidence } = worstOf(target, first, Math.floor(origin + (x + 1) / pitch));
      if (state === "untracked") continue;
      const isFinal = !pending.some(([, start, stop]) => start <= first && first < (stop ?? Infinity));
      const height = state === "absent" ? 4 : state === "lost" ? LANE : Math.max(confidence * (LANE - 2), 2);
      context.fillStyle = inks[state] ?? this.#list.colour(target.id);
      context.globalAlpha = strength * 0.3;
      if (state === "doubtful") context.fillRect(MARGIN + x, top, 1, LANE); // a low bar alone is easy to miss
      context.globalAlpha = strength * (state in inks ? 0.85 : isFinal ? 0.35 : 0.15);
      context.fillRect(MARGIN + x, top + LANE - height, 1, height);
      context.globalAlpha = strength;
      context.fillRect(MARGIN + x, top + LANE - height, 1, 1.5);
    }
  }
}

function worstOf(target, first, stop) {
  let worst = target.at(first);
  for (let frame = first + 1; frame < stop; frame++) {
    const other = target.at(frame);
    if ((URGENCY[other.state] - URGENCY[worst.state] || worst.confidence - other.confidence) > 0) worst = other;
  }
  return worst;
}
