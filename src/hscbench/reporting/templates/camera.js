// Which part of the map is in view. Points on the map and on its frame both run from 0 to 1.

import { amendSoon, go, numbersIn, view } from "./address.js";

/** @typedef {{ x: number, y: number }} Point */

const CLOSEST = 32;
export const CENTRE = { x: 0.5, y: 0.5 };

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
const within = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  /**
   * It never looks past the map's edge.
   * @param {number} scale
   * @param {number} x of the point in the middle of the frame
   * @param {number} y
   */
  constructor(scale, x, y) {
    this.scale = within(scale, 1, CLOSEST);
    const half = 0.5 / this.scale;
    this.x = within(x, half, 1 - half);
    this.y = within(y, half, 1 - half);
  }

  static current() {
    const [scale, x, y] = numbersIn(view.zoom, 3) ?? [1, 0.5, 0.5];
    return new Camera(scale, x, y);
  }

  /** @param {Point} point on the map */
  toFrame({ x, y }) {
    return { x: (x - this.x) * this.scale + 0.5, y: (y - this.y) * this.scale + 0.5 };
  }

  /** @param {Point} point in the frame */
  toMap({ x, y }) {
    return { x: (x - 0.5) / this.scale + this.x, y: (y - 0.5) / this.scale + this.y };
  }
}

/**
 * Zooms, and brings what is at one point of the frame to another.
 * @param {number} factor
 * @param {Point} [from]
 * @param {Point} [to]
 */
export function moveCamera(factor, from = CENTRE, to = from) {
  const before = Camera.current();
  const held = before.toMap(from);
  const scale = within(before.scale * factor, 1, CLOSEST);
  const { x, y } = new Camera(scale, held.x - (to.x - 0.5) / scale, held.y - (to.y - 0.5) / scale);
  const zoom = scale > 1 ? [scale, x, y].map((each) => Number(each.toFixed(5))).join() : "";
  if (zoom !== view.zoom) (view.zoom ? amendSoon : go)({ part: "map", zoom });
}

export const showWholeMap = () => go({ part: "map", zoom: "" });
