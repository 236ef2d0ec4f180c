// Steers the map by wheel, mouse, touch and keyboard.

import { view } from "./address.js";
import { CENTRE, moveCamera, showWholeMap } from "./camera.js";

/** @import { Point } from "./camera.js" */

/**
 * What the map does when it is not being moved. Points are in its frame.
 * @typedef {object} Actions
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point, byTouch: boolean) => void} tap
 * @property {() => boolean} isPicking whether a drag outlines a region
 * @property {(from: Point, to: Point) => void} outline
 * @property {(from: Point, to: Point) => void} pick
 */

export const ZOOM_STEP = 1.6;
export const WHOLE_FRAME = /** @type {const} */ ([
  { x: 0, y: 0 },
  { x: 1, y: 1 },
]);
const PAN_STEP = 0.15;
const SLIP = 6; // pixels that a tap may move

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {Point} a
 * @param {Point} b
 */
const midway = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/**
 * @param {HTMLElement} frame
 * @param {MouseEvent} event
 */
function pointIn(frame, { clientX, clientY }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

/** @param {HTMLElement} frame */
function followWheel(frame) {
  /** @param {WheelEvent} event */
  const turn = (event) => {
    if (!view.zoom && event.deltaY >= 0 && !event.ctrlKey) return; // the page scrolls past
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 40 : 1);
    // A pinch on a touchpad comes as small turns with Ctrl.
    const doublings = pixels / (event.ctrlKey ? -70 : -250);
    moveCamera(2 ** Math.max(-1, Math.min(doublings, 1)), pointIn(frame, event));
  };
  frame.addEventListener("wheel", turn, { passive: false });
}

/**
 * @param {HTMLElement} frame
 * @param {Actions} actions
 */
function followPointers(frame, actions) {
  /** @type {Map<number, Point>} Where each finger, or the mouse, is held down. */
  const held = new Map();
  let press = { start: CENTRE, dragged: false, picking: false, byTouch: false };

  frame.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const start = pointIn(frame, event);
    frame.setPointerCapture(event.pointerId);
    held.set(event.pointerId, start);
    const alone = held.size === 1;
    const picking = alone && (event.shiftKey || actions.isPicking());
    press = { start, dragged: !alone, picking, byTouch: event.pointerType !== "mouse" };
  });
  frame.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), pointIn(frame, event)];
    if (!from) return actions.hover(to);
    press.dragged ||= distance(press.start, to) * frame.clientWidth > SLIP;
    if (!press.dragged) return;
    held.set(event.pointerId, to);
    const other = [...held.values()].find((point) => point !== to);
    if (press.picking) actions.outline(press.start, to);
    else if (!other) moveCamera(1, from, to);
    else
      moveCamera(
        distance(to, other) / distance(from, other) || 1,
        midway(from, other),
        midway(to, other),
      );
  });
  frame.addEventListener("pointerup", (event) => {
    const wasHeld = held.delete(event.pointerId);
    if (wasHeld && press.picking && press.dragged) actions.pick(press.start, pointIn(frame, event));
  });
  frame.addEventListener("pointercancel", ({ pointerId }) => held.delete(pointerId));
  frame.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse") actions.hover(null);
  });
  frame.addEventListener("click", (event) => {
    if (!press.dragged) actions.tap(pointIn(frame, event), press.byTouch);
  });
}

/**
 * @param {HTMLElement} frame
 * @param {Actions} actions
 */
function followKeys(frame, actions) {
  /** @type {(x: number, y: number) => () => void} */
  const pan = (x, y) => () =>
    moveCamera(1, { x: 0.5 + x * PAN_STEP, y: 0.5 + y * PAN_STEP }, CENTRE);
  /** @type {Record<string, (() => void) | undefined>} */
  const commands = {
    ArrowLeft: pan(-1, 0),
    ArrowRight: pan(1, 0),
    ArrowUp: pan(0, -1),
    ArrowDown: pan(0, 1),
    "+": () => moveCamera(ZOOM_STEP),
    "=": () => moveCamera(ZOOM_STEP),
    "-": () => moveCamera(1 / ZOOM_STEP),
    0: showWholeMap,
    Enter: () => actions.pick(...WHOLE_FRAME),
  };
  frame.addEventListener("keydown", (event) => {
    const command = commands[event.key];
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    command();
  });
}

/**
 * @param {HTMLElement} frame
 * @param {Actions} actions
 */
export function followGestures(frame, actions) {
  followWheel(frame);
  followPointers(frame, actions);
  followKeys(frame, actions);
}
