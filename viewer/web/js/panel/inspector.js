// The panel that shows what is selected in a level.

/** @import {Level, Params} from "../types.js" */
/** @import {Selection} from "../canvas/draw.js" */
import { get } from "../api.js";
import { h, released, replace } from "../dom.js";
import { adjust, current, href } from "../route.js";
import { messageOf } from "../text.js";
import { iconButton, notice } from "../widgets.js";
import { edgePanel } from "./edge.js";
import { nodePanel } from "./node.js";

export const clearSelection = () => adjust({ card: undefined, to: undefined });

export class Inspector {
  element = h("aside", { class: "panel", "aria-label": "Inspector", tabindex: -1, hidden: true });
  shown = "";
  turn = 0;

  /**
   * Opens at once, and fills in when the answer has come.
   * @param {Level} level
   * @param {Selection} selection
   * @param {Params} sides the request or the range that the level is of, if any
   */
  async show(level, { card, to }, sides = {}) {
    const [turn, subject, { element }] = [++this.turn, `${card} ${to}`, this];
    element.hidden = !card;
    if (subject !== this.shown) {
      if (element.contains(document.activeElement)) element.focus();
      element.replaceChildren();
    }
    this.shown = subject;
    if (!card) return;
    const { page, params } = current();
    const here = { ...params, flow: level.flow, node: level.id };
    const links = {
      edge: (/** @type {{from: string, to: string}} */ edge) => href(page, { ...here, card: edge.from, to: edge.to }),
      inside: href(page, { ...sides, node: card }),
    };
    const content = to
      ? get("edge", { ...sides, flow: level.flow, node: level.id, from: card, to }).then(edgePanel)
      : get("node", { ...sides, id: card }).then((node) => nodePanel(node, level, links));
    const children = await content.catch((error) => [notice("warn", messageOf(error))]);
    await released();
    if (turn === this.turn) replace(element, iconButton("close", "Close the inspector", clearSelection), ...children);
  }
}
