// A level that can be explored by pointer and by keyboard. What is selected and opened is for its page to say.

/** @import {Card, Level} from "../types.js" */
/** @import {Selection} from "./draw.js" */
import { h, replace } from "../dom.js";
import { empty, iconButton } from "../widgets.js";
import { Camera } from "./camera.js";
import { drawLevel } from "./draw.js";
import { legend } from "./legend.js";
import { middle } from "./shapes.js";

/** @type {Record<string, [number, number]>} */
const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Canvas {
  plane = h("div", { class: "plane" });
  blank = h("div", { class: "blank" });
  element = h("div", { class: "stage", role: "group", tabindex: -1 }, this.blank, this.plane);
  camera = new Camera(this.element, this.plane);
  controls = h("div", { class: "controls" }, legend(),
    iconButton("minus", "Zoom out", () => this.camera.zoom(0.8)), iconButton("plus", "Zoom in", () => this.camera.zoom(1.25)), iconButton("fit", "Fit", () => this.camera.fit()));
  /** @type {Level | undefined} */
  level;
  /** @type {Selection} */
  selection = {};
  /** The view from before the selection, which clearing it restores. @type {Pick<Camera, "view" | "fitting"> | undefined} */
  earlier;

  /**
   * With `steady` set a selection neither dims the rest nor holds the view, as its panel is always there.
   * @param {{select: (selection: Selection) => void, open: (card: Card) => void, up: () => void, steady?: boolean}} page
   */
  constructor(page) {
    this.page = page;
    this.element.append(this.camera.minimap);
    this.element.addEventListener("click", (event) => this.click(event));
    this.element.addEventListener("keydown", (event) => this.key(event));
    this.element.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLButtonElement && target.matches(":focus-visible")) {
        this.camera.reveal({ x: target.offsetLeft, y: target.offsetTop, w: target.offsetWidth, h: target.offsetHeight });
      }
    });
  }

  /** @param {EventTarget | null} target */
  cardOf(target) {
    const id = target instanceof Element && target.closest("[data-card]")?.getAttribute("data-card");
    return this.level?.cards.find((card) => card.id === id);
  }

  /**
   * @param {Level} level
   * @param {Selection} selection
   */
  show(level, selection) {
    const { camera, level: was } = this;
    const moved = !was || was.flow !== level.flow || was.id !== level.id;
    const focused = this.element.contains(document.activeElement);
    const reselected = selection.card !== this.selection.card || selection.to !== this.selection.to;
    [this.level, this.selection] = [level, selection];
    if (moved) [camera.fitting, this.earlier] = [true, undefined];
    else if (selection.card && reselected && !this.page.steady) {
      this.earlier ??= { view: { ...camera.view }, fitting: camera.fitting };
      camera.fitting = false;
    } else if (!selection.card && this.earlier) {
      Object.assign(camera, this.earlier);
      this.earlier = undefined;
    }
    this.element.setAttribute("aria-label", `The parts of ${level.trail.at(-1)?.name}`);
    replace(this.blank, !level.cards.length && empty("Nothing here yet", "This has no parts and no files. They appear as soon as they are saved."));
    replace(this.plane, drawLevel(level, selection, !this.page.steady));
    camera.frame({ w: level.width, h: level.height }, level.cards);
    if (reselected) for (const card of level.cards) if (card.id === selection.card || card.id === selection.to) camera.reveal(card);
    if (focused && !this.element.contains(document.activeElement)) this.element.focus();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const card = this.cardOf(event.target);
    const edge = event.target instanceof Element && event.target.closest("[data-from]");
    if (edge) this.page.select({ card: edge.getAttribute("data-from") ?? "", to: edge.getAttribute("data-to") ?? "" });
    else if (!card) this.page.select({});
    else if (event.detail > 1 || (card.id === this.selection.card && !this.selection.to)) this.page.open(card);
    else this.page.select({ card: card.id });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in directions) this.step(this.cardOf(event.target), directions[event.key]);
    else if (event.key === "+" || event.key === "=") this.camera.zoom(1.25);
    else if (event.key === "-") this.camera.zoom(0.8);
    else if (event.key === "0") this.camera.fit();
    else if (event.key === "Backspace") this.page.up();
    else return;
    event.preventDefault();
  }

  /**
   * Moves the focus to the nearest card in a direction, or with none focused to the first.
   * @param {Card | undefined} from
   * @param {[number, number]} direction
   */
  step(from, [dx, dy]) {
    /** @param {Card} card */
    const distance = (card) => {
      if (!from) return 0;
      const [x, y] = [middle(card).x - middle(from).x, middle(card).y - middle(from).y];
      return x * dx + y * dy > 1 ? x * dx + y * dy + 3 * Math.abs(x * dy + y * dx) : Infinity;
    };
    const [next] = (this.level?.cards ?? []).filter((card) => distance(card) < Infinity).sort((a, b) => distance(a) - distance(b));
    if (next) this.focus(next.id);
  }

  /** @param {string} id */
  focus(id) {
    ([...this.plane.querySelectorAll("button")].find((button) => button.dataset.card === id) ?? this.element).focus({ preventScroll: true });
  }
}
