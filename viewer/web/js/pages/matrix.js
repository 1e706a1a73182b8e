// Every edge of a level at once: a row uses a column.

/** @import {Card, Level} from "../types.js" */
import { describeEdge } from "../canvas/draw.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { edgeLooks } from "../panel/edge.js";
import { href } from "../route.js";
import { empty } from "../widgets.js";
import { levelPage } from "./level.js";

/**
 * Puts users before what they use, so that most of what lies below the diagonal closes a cycle.
 * @param {Level} level
 */
function ordered(level) {
  const left = level.cards.filter((card) => card.place !== "outside" && level.edges.some((edge) => edge.from === card.id || edge.to === card.id));
  /** @type {Card[]} */
  const done = [];
  while (left.length) {
    const ids = new Set(left.map((card) => card.id));
    const weights = left.map((card) => {
      const [used, uses] = /** @type {const} */ ([["to", "from"], ["from", "to"]]).map(([own, other]) =>
        level.edges.reduce((sum, edge) => sum + (edge[own] === card.id && ids.has(edge[other]) ? edge.count + 1 : 0), 0));
      return used / (uses + 1);
    });
    done.push(...left.splice(weights.indexOf(Math.min(...weights)), 1));
  }
  return [...done, ...level.cards.filter((card) => card.place === "outside")];
}

export const matrixPage = () => levelPage("matrix", (level, select, selection) => {
  const cards = ordered(level);
  if (!level.edges.length) return [empty("No edges here", "Nothing in this level uses anything else that corbel knows of.")];
  const edges = new Map(level.edges.map((edge) => [`${edge.from} ${edge.to}`, edge]));
  const most = Math.max(1, ...level.edges.map((edge) => edge.count));
  /** @type {(from: Card, to: Card) => HTMLElement} */
  const cell = (from, to) => {
    const edge = edges.get(`${from.id} ${to.id}`);
    if (!edge) return h("td", { class: from === to ? "self" : null });
    const label = describeEdge(edge, level);
    const link = h("a", { class: edge.state, href: select({ card: from.id, to: to.id }), title: label, "aria-label": label, "aria-current": (selection.card === from.id && selection.to === to.id) || null },
      edge.state in edgeLooks && icon(edgeLooks[edge.state][1]), edge.count || "");
    link.style.setProperty("--weight", `${Math.round(12 + (38 * Math.log1p(edge.count)) / Math.log1p(most))}%`);
    return h("td", { class: edges.has(`${to.id} ${from.id}`) && cards.indexOf(to) < cards.indexOf(from) ? "cycle" : null }, link);
  };
  const unconnected = level.cards.filter((card) => !cards.includes(card));
  return [
    h("table", {},
      h("caption", { class: "muted" }, "A row uses a column, by so many lines. A ring marks a pair that use each other. Names in italics are outside this level."),
      h("thead", {}, h("tr", {}, h("td"), cards.map((card) => h("th", { scope: "col", class: card.place }, h("span", {}, card.name))))),
      h("tbody", {}, cards.map((from) => h("tr", {},
        h("th", { scope: "row", class: from.place }, h("a", { href: from.parts ? href("matrix", { node: from.id }) : select({ card: from.id }) }, from.name, from.parts > 0 && icon("next"))),
        cards.map((to) => cell(from, to)))))),
    unconnected.length > 0 && h("p", { class: "muted" }, `No edges: ${unconnected.map((card) => card.name).join(", ")}.`),
  ];
});
