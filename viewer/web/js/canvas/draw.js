// Turns a placed level into elements.

/** @import {Card, Edge, Level} from "../types.js" */
import { h, place, svg } from "../dom.js";
import { icon } from "../icons.js";
import { count, dotted } from "../text.js";
import { badgesOf } from "../widgets.js";
import { bridge, curve, outlines } from "./shapes.js";

/** @typedef {{card?: string, to?: string}} Selection a card or, with `to`, the edge that leaves it */

// More edges than this, with no route, would be a tangle if they were drawn unasked.
const maxBridges = 6;
const hues = ["blue", "teal", "purple", "orange", "green", "pink", "yellow"];
const arrows = ["observed", "confirmed", "undeclared", "absent", "inferred", "violating", "added", "removed", "changed", "moved", "near"];

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string | undefined} color a name, or a hex colour
 */
function tint(element, color) {
  if (color) element.style.setProperty("--hue", /^#[0-9a-f]{3,8}$/i.test(color) ? color : `var(--${color.replace(/\W/g, "")})`);
  return element;
}

/**
 * @param {Level} level
 * @param {string | undefined} group
 */
function hueOf(level, group) {
  const i = level.frames.findIndex(({ id }) => id === group);
  return i < 0 ? undefined : level.frames[i].color || hues[i % hues.length];
}

/** @param {Card} card */
export const sizeOf = (card) => dotted(card.kind, card.files && count(card.files, "file"));

/**
 * @param {Edge} edge
 * @param {Level} level
 */
export function describeEdge(edge, level) {
  const [from, to] = [edge.from, edge.to].map((id) => level.cards.find((card) => card.id === id)?.name);
  return [`${from} ${edge.label || "uses"} ${to}`, edge.change, edge.state, edge.count && count(edge.count, "line")].filter(Boolean).join(", ");
}

/** @param {Card} card */
function badgeLine(card) {
  const badges = badgesOf(card);
  if (!badges.length) return null;
  // Those that the card has no room to name keep their icons.
  let room = card.w - 28 - 26 * badges.length;
  for (const badge of badges) {
    badge.title = badge.textContent ?? "";
    room -= 4 + 7.5 * badge.title.length;
    badge.classList.toggle("terse", room < 0 && badge !== badges[0]);
  }
  return h("span", { class: "badges" }, badges);
}

/**
 * What a card says if none of its edges is drawn, lest it seem to have none.
 * @param {Card} card
 * @param {Level} level
 */
function unshown(card, level) {
  const own = innerEdges(level).filter((edge) => edge.from === card.id || edge.to === card.id);
  return own.length && !own.some((edge) => edge.points) ? `${count(own.length, "edge")} hidden` : null;
}

/** The edges that the layout may route. @param {Level} level */
export function innerEdges(level) {
  const inside = new Set(level.cards.filter((card) => card.place === "inside").map((card) => card.id));
  return level.edges.filter((edge) => inside.has(edge.from) && inside.has(edge.to));
}

/**
 * @param {Card} card
 * @param {Level} level
 */
function cardElement(card, level) {
  const shape = card.place === "inside" && card.shape && card.shape in outlines ? card.shape : "rounded";
  const element = h("button", { class: `card ${card.place} ${shape} ${card.change ?? ""}`, "data-card": card.id, "data-key": `card ${card.id}`, title: card.purpose || null },
    svg("svg", { class: "outline", "aria-hidden": true }, svg("path", { d: outlines[shape](card.w, card.h) })),
    h("span", { class: "name" }, card.name),
    card.place === "inside" && [
      card.purpose && h("span", { class: "purpose" }, card.purpose),
      h("span", { class: "meta" }, h("span", {}, unshown(card, level) ?? sizeOf(card)), card.parts ? h("span", { class: "parts", "aria-label": count(card.parts, "part") }, card.parts, icon("next")) : null),
    ],
    badgeLine(card));
  element.classList.toggle("unbuilt", card.stage === "plan-approved");
  return place(tint(element, card.change && card.change !== "within" ? undefined : card.color || hueOf(level, card.group)), card);
}

/**
 * Where changes are shown, colour is kept for them.
 * @param {string} state
 * @param {boolean} near
 * @param {boolean} comparing
 */
const toneOf = (state, near, comparing) => (state !== "observed" && !comparing ? state : near ? "near" : "observed");

/**
 * Draws a level. With a selection, all is dimmed but that and its neighbours, and its hidden edges show too.
 * @param {Level} level
 * @param {Selection} selection
 * @param {boolean} dimming
 */
export function drawLevel(level, { card: chosen, to }, dimming) {
  const cards = new Map(level.cards.map((card) => [card.id, card]));
  const near = level.edges.filter((edge) => (to ? edge.from === chosen && edge.to === to : edge.from === chosen || edge.to === chosen));
  const lit = new Set([chosen, ...near.flatMap((edge) => [edge.from, edge.to])]);
  const dims = dimming && cards.has(chosen ?? "");
  const lines = svg("svg", { class: "lines", "aria-hidden": true }, svg("defs", {}, arrows.map((name) =>
    svg("marker", { id: `arrow-${name}`, class: name, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 10, markerHeight: 10, markerUnits: "userSpaceOnUse", orient: "auto" },
      svg("path", { d: "M0 1 10 5 0 9z" })))));
  const comparing = [...level.cards, ...level.edges].some(({ change }) => change);
  const notable = level.edges.filter((edge) => !edge.points && (edge.change || edge.state === "violating"));
  const bridged = [...(dimming || to ? near : []), ...(notable.length <= maxBridges ? notable : [])];
  const labels = [];
  for (const edge of level.edges) {
    const [from, target, isNear] = [cards.get(edge.from), cards.get(edge.to), near.includes(edge)];
    if (!from || !target || !(edge.points || bridged.includes(edge))) continue;
    const tone = edge.state === "violating" && edge.change !== "removed" ? edge.state : (edge.change ?? toneOf(edge.state, isNear, comparing));
    const attributes = { class: `edge ${tone} is-${edge.state}${dims && !isNear ? " dim" : ""}`, "data-from": edge.from, "data-to": edge.to };
    const d = edge.points ? curve(edge.points) : bridge(from, target, level.cards);
    const weight = edge.change || edge.state === "absent" ? 2.2 : Math.min(3, 1.2 + Math.log10(edge.count + 1) * 0.6);
    lines.append(svg("g", attributes, svg("title", {}, describeEdge(edge, level)), svg("path", { class: "reach", d }), svg("path", { d, "stroke-width": weight, "marker-end": `url(#arrow-${tone})` })));
    if (!edge.caption) continue;
    const label = { ...attributes, "data-key": `edge ${edge.from} ${edge.to}`, "aria-label": describeEdge(edge, level), "aria-pressed": isNear && Boolean(to) };
    labels.push(place(h("button", label, h("span", {}, edge.caption.text)), edge.caption));
  }
  const elements = level.cards.map((card) => {
    const element = cardElement(card, level);
    element.classList.toggle("dim", dims && !lit.has(card.id));
    element.setAttribute("aria-pressed", String(card.id === chosen && !to));
    return element;
  });
  return [
    level.border && place(h("div", { class: "border" }), level.border),
    ...level.frames.filter((frame) => frame.w).map((frame) => place(tint(h("div", { class: "frame" }, h("span", { title: frame.name }, frame.name)), hueOf(level, frame.id)), frame)),
    lines,
    ...level.captions.map((caption) => place(h("div", { class: "caption" }, caption.text), caption)),
    ...elements,
    ...labels,
  ];
}
