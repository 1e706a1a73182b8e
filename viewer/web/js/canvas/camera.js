// Pans and zooms a plane within its stage, and shows on a minimap where the stage is.

/** @import {Box} from "../types.js" */
import { svg } from "../dom.js";
import { iconButton } from "../widgets.js";

const margin = 16;
const [minZoom, maxZoom, maxFit] = [0.15, 2.5, 1.15];
// Below the first zoom text cannot be read, so a subject is shown at the second.
const [tooSmall, legible] = [0.8, 0.93];
// A press that moves less than this is a click.
const slack = 4;

export class Camera {
  view = { x: 0, y: 0, zoom: 1 };
  size = { w: 1, h: 1 };
  /** While set, the plane is fitted again when it or the stage changes size. */
  fitting = true;
  /** What must be legible, even if the whole plane then does not fit. @type {Box[]} */
  subject = [];
  window = svg("rect", { class: "window" });
  minimap = svg("svg", { class: "minimap", "aria-hidden": true });

  /**
   * @param {HTMLElement} stage
   * @param {HTMLElement} plane
   */
  constructor(stage, plane) {
    this.stage = stage;
    this.plane = plane;
    new ResizeObserver(() => this.settle()).observe(stage);
    stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    stage.addEventListener("pointerdown", (event) => this.drag(event));
  }

  /**
   * @param {{w: number, h: number}} size
   * @param {Box[]} boxes what the minimap shows
   */
  frame(size, boxes) {
    this.size = { w: Math.max(1, size.w), h: Math.max(1, size.h) };
    Object.assign(this.plane.style, { width: `${size.w}px`, height: `${size.h}px` });
    this.minimap.setAttribute("viewBox", `0 0 ${this.size.w} ${this.size.h}`);
    this.minimap.replaceChildren(...boxes.map(({ x, y, w, h }) => svg("rect", { x, y, width: w, height: h, rx: 8 })), this.window);
    this.settle();
  }

  buttons() {
    return [iconButton("minus", "Zoom out", () => this.zoom(0.8)), iconButton("plus", "Zoom in", () => this.zoom(1.25)), iconButton("fit", "Fit", () => this.fit())];
  }

  settle() {
    if (!this.stage.isConnected) return;
    if (this.fitting) this.fit(this.subject);
    else this.apply();
  }

  /** @param {Box[]} subject */
  fit(subject = []) {
    const { clientWidth: w, clientHeight: h } = this.stage;
    /** @type {(width: number, height: number, most: number) => number} */
    const zoomFor = (width, height, most) => Math.max(minZoom, Math.min(most, (w - 2 * margin) / width, (h - 2 * margin) / height));
    const [left, top] = [Math.min(...subject.map((box) => box.x)), Math.min(...subject.map((box) => box.y))];
    const [right, bottom] = [Math.max(...subject.map((box) => box.x + box.w)), Math.max(...subject.map((box) => box.y + box.h))];
    const whole = zoomFor(this.size.w, this.size.h, maxFit);
    const zoom = subject.length && whole < tooSmall ? zoomFor(right - left, bottom - top, legible) : whole;
    /** Centres the plane if it fits, and otherwise the subject, as far as the plane reaches. @type {(room: number, length: number, middle: number) => number} */
    const start = (room, length, middle) =>
      !subject.length || length * zoom <= room - margin ? (room - length * zoom) / 2 : Math.min(margin, Math.max(room - margin - length * zoom, room / 2 - middle * zoom));
    this.view = { x: start(w, this.size.w, (left + right) / 2), y: start(h, this.size.h, (top + bottom) / 2), zoom };
    [this.fitting, this.subject] = [true, subject];
    this.apply();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.view = { ...this.view, x: this.view.x + dx, y: this.view.y + dy };
    this.fitting = false;
    this.apply();
  }

  /**
   * Keeps the point of the stage at x and y where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const zoom = Math.min(maxZoom, Math.max(minZoom, this.view.zoom * factor));
    const grown = zoom / this.view.zoom;
    this.view.zoom = zoom;
    this.pan((x - this.view.x) * (1 - grown), (y - this.view.y) * (1 - grown));
  }

  /**
   * Pans as little as shows a box.
   * @param {Box} box
   */
  reveal(box) {
    const { x, y, zoom } = this.view;
    /** @type {(start: number, length: number, room: number) => number} */
    const shift = (start, length, room) => (start < 0 ? margin - start : start + length > room ? room - margin - start - length : 0);
    const dx = shift(x + box.x * zoom, box.w * zoom, this.stage.clientWidth);
    const dy = shift(y + box.y * zoom, box.h * zoom, this.stage.clientHeight);
    if (dx || dy) this.pan(dx, dy);
  }

  apply() {
    const { x, y, zoom } = this.view;
    const { clientWidth: w, clientHeight: h } = this.stage;
    this.plane.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${zoom})`;
    for (const [name, value] of Object.entries({ x: -x, y: -y, width: w, height: h })) this.window.setAttribute(name, String(value / zoom));
    const whole = x >= 0 && y >= 0 && x + this.size.w * zoom <= w && y + this.size.h * zoom <= h;
    this.minimap.classList.toggle("needless", whole);
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    const { left, top } = this.stage.getBoundingClientRect();
    const turn = Math.max(-25, Math.min(25, event.deltaY * unit));
    // A pinch on a touchpad comes as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-turn / 100), event.clientX - left, event.clientY - top);
    else this.pan(-event.deltaX * unit, -event.deltaY * unit);
  }

  /** @param {PointerEvent} event */
  centerOnMinimap(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.minimap.getScreenCTM()?.inverse());
    const { x, y, zoom } = this.view;
    this.pan(this.stage.clientWidth / 2 - at.x * zoom - x, this.stage.clientHeight / 2 - at.y * zoom - y);
  }

  /** @param {PointerEvent} down */
  drag(down) {
    if (down.button !== 0) return;
    const onMinimap = down.composedPath().includes(this.minimap);
    const ending = new AbortController();
    const { signal } = ending;
    let last = down;
    if (onMinimap) this.centerOnMinimap(down);
    addEventListener("pointermove", (event) => {
      if (last === down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < slack) return;
      if (onMinimap) this.centerOnMinimap(event);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    }, { signal });
    addEventListener("click", (event) => (onMinimap || last !== down) && event.stopPropagation(), { signal, capture: true });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(() => ending.abort()), { signal });
  }
}
