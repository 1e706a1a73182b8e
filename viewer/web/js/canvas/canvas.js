// A level that can be explored by pointer and by keyboard. What is selected and opened is for its page to say.

/** @import {Card, Level} from "../types.js" */
/** @import {Selection} from "./draw.js" */
import { focusLost, h, replace } from "../dom.js";
import { empty } from "../widgets.js";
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
  controls = h("div", { class: "controls" }, legend(), this.camera.buttons());
  /** @type {Level | undefined} */
  level;
  /** @type {Selection} */
  selection = {};
  /** What is drawn as selected. @type {Selection} */
  lit = {};
  /** The card that the last click selected. @type {Card | undefined} */
  clicked;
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
    addEventListener("click", (event) => this.secondClick(event), true);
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
   * @param {Selection} lit what to point out, which may be what a page's list is at
   */
  show(level, selection, lit = selection) {
    const { camera, level: was, selection: before } = this;
    const moved = !was || was.flow !== level.flow || was.id !== level.id;
    const focused = this.element.contains(document.activeElement);
    const reselected = lit.card !== this.lit.card || lit.to !== this.lit.to;
    const subject = level.cards.filter((card) => card.id === lit.card || card.id === lit.to);
    [this.level, this.selection, this.lit] = [level, selection, lit];
    if (moved || reselected) camera.subject = subject;
    if (moved) [camera.fitting, this.earlier] = [true, undefined];
    else if (selection.card && reselected && !this.page.steady) {
      this.earlier ??= { view: { ...camera.view }, fitting: camera.fitting };
      camera.fitting = false;
    } else if (!selection.card && this.earlier) {
      Object.assign(camera, this.earlier);
      this.earlier = undefined;
    }
    this.element.setAttribute("aria-label", `The parts of ${level.trail.at(-1)?.name}`);
    replace(this.blank, !level.cards.length && empty("Nothing here yet", "This has no parts and no files. New ones appear as they are saved."));
    replace(this.plane, drawLevel(level, lit, !this.page.steady));
    camera.frame({ w: level.width, h: level.height }, level.cards);
    if (reselected) for (const card of subject) camera.reveal(card);
    if (focused && !this.element.contains(document.activeElement)) this.element.focus();
    else if (!moved && before.card && !selection.card && focusLost()) this.focus(before.card);
  }

  /**
   * Opens a card on a double click, wherever its second half lands: the first opens a panel, which may cover the card or push it aside.
   * @param {MouseEvent} event
   */
  secondClick(event) {
    const card = this.clicked;
    this.clicked = undefined;
    if (!card || event.detail !== 2) return;
    event.preventDefault();
    event.stopPropagation();
    this.page.open(card);
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (event.detail > 1 || (event.target instanceof Element && event.target.closest("a"))) return;
    const card = this.cardOf(event.target);
    const edge = event.target instanceof Element && event.target.closest("[data-from]");
    if (edge) this.page.select({ card: edge.getAttribute("data-from") ?? "", to: edge.getAttribute("data-to") ?? "" });
    else if (!card) this.page.select({});
    else if (card.id === this.selection.card && !this.selection.to) this.page.open(card);
    else {
      this.clicked = card;
      this.page.select({ card: card.id });
    }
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
