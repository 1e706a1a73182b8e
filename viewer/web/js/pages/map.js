// The canvas with its inspector.

/** @import {Level, Page, Params, Ref} from "../types.js" */
import { getLevel } from "../api.js";
import { Canvas } from "../canvas/canvas.js";
import { innerEdges } from "../canvas/draw.js";
import { h, replace } from "../dom.js";
import { Inspector } from "../panel/inspector.js";
import { adjust, go, href } from "../route.js";
import { count } from "../text.js";
import { badge, breadcrumbs, empty, flowSwitcher } from "../widgets.js";

/**
 * What the params select. A node that has no parts is shown selected in the level above it.
 * @param {Level} level
 * @param {Params} params
 */
const selectionOf = (level, params) => ({ card: params.card ?? (params.node === level.id ? undefined : params.node), to: params.to });

/**
 * Says how many edges between the level's own cards have no room, and offers them.
 * @param {Level} level
 * @param {Params} params
 */
export function hiddenEdges(level, params) {
  const edges = innerEdges(level);
  const hidden = edges.filter((edge) => !edge.points).length;
  if (!hidden && !params.edges) return null;
  return h("span", { class: "hidden-edges" },
    h("span", { class: "muted", title: "Select a card to see all of its edges" }, hidden ? `${hidden} of ${count(edges.length, "edge")} hidden` : `All ${count(edges.length, "edge")}`),
    h("button", { class: "quiet", "data-key": "edges", onclick: () => adjust({ edges: params.edges ? undefined : "all" }) }, params.edges ? "Show the strongest" : "Show all"));
}

/**
 * Leads to the proposals that wait, since the map leaves out what they would change.
 * @param {Ref[]} proposals
 */
const proposalHint = (proposals = []) =>
  proposals.length > 0 && h("a", { class: "waiting", href: href("inbox", { request: proposals.length > 1 ? undefined : proposals[0].id }), title: proposals.map(({ name }) => name).join("\n") },
    badge(`${count(proposals.length, "proposal")} to review`, "info", "clock"));

/** @returns {Page} */
export function mapPage() {
  const inspector = new Inspector();
  const canvas = new Canvas({
    select: ({ card, to }) => adjust({ flow: canvas.level?.flow, node: canvas.level?.id, card, to }),
    open(card) {
      if (card.parts || card.place === "outside") go("map", { node: card.id });
      else if (card.files) go("code", { node: card.id });
    },
    up() {
      const above = canvas.level?.trail.at(-2);
      if (above) go("map", { flow: canvas.level?.flow, node: above.id });
    },
  });
  const where = h("div", { class: "where" });
  const element = h("div", { class: "page" }, h("div", { class: "bar" }, where, canvas.controls), h("div", { class: "split" }, canvas.element, inspector.element));
  return {
    element,
    async show(params, project) {
      const level = await getLevel({ flow: params.flow, node: params.node, edges: params.edges, room: innerWidth < 1100 ? "narrow" : undefined });
      return () => {
        const selection = selectionOf(level, params);
        if (params.node && params.node !== level.id) return adjust({ flow: level.flow, node: level.id, ...selection });
        replace(where, flowSwitcher("map", project.flows, level.flow), breadcrumbs(level.trail, (node) => href("map", { flow: level.flow, node })),
          h("button", { class: "about quiet", "data-key": "about", disabled: !level.id, onclick: () => adjust({ card: level.id, to: undefined }) }, level.purpose),
          proposalHint(project.proposals), hiddenEdges(level, params));
        inspector.show(level, selection);
        canvas.show(level, selection);
        const [proposal] = project.proposals ?? [];
        if (proposal && !level.cards.length) {
          replace(canvas.blank, empty("A plan waits for you", proposal.name, h("br"), h("a", { href: href("inbox", { request: proposal.id }) }, "See it drawn, and decide")));
        }
      };
    },
  };
}
