// The canvas of a proposal or of two revisions, beside the list of their changes.

/** @import {Focus, Params} from "../types.js" */
import { getLevel } from "../api.js";
import { Canvas } from "../canvas/canvas.js";
import { h, replace } from "../dom.js";
import { Inspector } from "../panel/inspector.js";
import { adjust, current, href } from "../route.js";
import { breadcrumbs } from "../widgets.js";
import { hiddenEdges } from "./map.js";

/** The params that leave a level which was reached by hand, for that of a step. */
const backToStep = { flow: undefined, node: undefined, card: undefined, to: undefined };

/** @param {number} i */
export const stepTo = (i) => adjust({ ...backToStep, step: String(i + 1) });

export function stepsView() {
  const inspector = new Inspector();
  const canvas = new Canvas({
    steady: true,
    select: ({ card, to }) => adjust({ flow: canvas.level?.flow, node: canvas.level?.id, card, to }),
    open: (card) => (card.parts || card.place === "outside") && adjust({ ...backToStep, node: card.id }),
    up: () => adjust({ ...backToStep, flow: canvas.level?.flow, node: canvas.level?.trail.at(-2)?.id }),
  });
  const where = h("div", { class: "where" });
  const list = h("div", { class: "panel changes" });
  const element = h("div", { class: "split" },
    h("div", { class: "page" }, h("div", { class: "bar" }, where, canvas.controls), canvas.element), h("div", { class: "stack" }, list, inspector.element));

  /**
   * Fetches the level that the params name, or else that of the focus, and returns what draws it.
   * @param {Params} sides
   * @param {Params} params
   * @param {Focus | null | undefined} focus
   */
  async function show(sides, params, focus) {
    const byHand = params.flow || params.node;
    const at = byHand ? { flow: params.flow, node: params.node } : { flow: focus?.flow, node: focus?.level };
    const level = await getLevel({ ...sides, ...at, edges: params.edges, room: "narrow" });
    return () => {
      const chosen = { card: params.card, to: params.to };
      replace(where, breadcrumbs(level.trail, (node) => href(current().page, { ...params, ...backToStep, flow: level.flow, node })), hiddenEdges(level, params));
      inspector.show(level, chosen, sides);
      list.inert = Boolean(chosen.card);
      canvas.show(level, chosen, byHand ? chosen : { card: focus?.card, to: focus?.to });
    };
  }

  let revealed = "";
  /**
   * Scrolls to the list's current item, unless it did so for the same one before.
   * @param {string} item
   */
  function reveal(item) {
    if (item !== revealed) list.querySelector(".item[aria-current]")?.scrollIntoView({ block: "nearest" });
    revealed = item;
  }
  return { element, list, show, reveal };
}
