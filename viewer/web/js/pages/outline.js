// All that the canvas shows, as headings, lists and links.

/** @import {Card} from "../types.js" */
import { sizeOf } from "../canvas/draw.js";
import { h } from "../dom.js";
import { edgeBadge } from "../panel/edge.js";
import { href } from "../route.js";
import { count } from "../text.js";
import { badge, badgesOf, empty, fact, section } from "../widgets.js";
import { levelPage } from "./level.js";

export const outlinePage = () => levelPage("outline", (level, select) => {
  /** @param {Card} card */
  function drawCard(card) {
    const edges = /** @type {const} */ ([["Uses", "from", "to"], ["Used by", "to", "from"]]).map(([title, own, other]) => {
      const links = level.edges.filter((edge) => edge[own] === card.id).map((edge) =>
        h("li", {}, h("a", { href: select({ card: edge.from, to: edge.to }) }, level.cards.find(({ id }) => id === edge[other])?.name),
          h("span", { class: "muted" }, [edge.label, edge.count].filter(Boolean).map((word) => ` ${word}`)), edge.state !== "observed" && edgeBadge(edge.state)));
      return fact(title, links.length > 0 && h("ul", { class: "inline" }, links));
    });
    const group = level.frames.find(({ id }) => id === card.group);
    return h("article", { class: "box" },
      h("div", { class: "line" },
        h("h4", {}, h("a", { href: select({ card: card.id }) }, card.name)), h("span", { class: "muted" }, sizeOf(card)), group && badge(group.name), badgesOf(card),
        card.parts > 0 && h("a", { class: "last", href: href("outline", { node: card.id }), "aria-label": `Open the ${count(card.parts, "part")} of ${card.name}` }, count(card.parts, "part"))),
      card.purpose && h("p", {}, card.purpose),
      h("dl", { class: "facts" }, edges));
  }
  /** @param {Card["place"]} place */
  const at = (place) => level.cards.filter((card) => card.place === place).map(drawCard);
  return [
    h("h2", {}, level.trail.at(-1)?.name), h("p", { class: "muted" }, level.purpose),
    !level.cards.length && empty("Nothing here yet", "This has no parts and no files."),
    section("Parts", at("inside")), section("Around the product", at("around")), section("Neighbours outside", at("outside")),
  ];
});
