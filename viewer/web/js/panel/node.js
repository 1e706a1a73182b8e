// The inspector of a node.

/** @import {Edge, Level, NodeDetail} from "../types.js" */
import { sizeOf } from "../canvas/draw.js";
import { h } from "../dom.js";
import { recentEvents } from "../events.js";
import { icon } from "../icons.js";
import { editorLink, placeLink } from "../links.js";
import { href } from "../route.js";
import { mentionEntry } from "../shelf.js";
import { excerpt } from "../source.js";
import { count, dotted, fileName, sentence } from "../text.js";
import { badge, badgesOf, cutNote, fact, partSection, prose, section, thread, violationWithRule, webLink } from "../widgets.js";
import { edgeBadge } from "./edge.js";
import { promptButtons } from "./prompts.js";

/**
 * @param {NodeDetail} node
 * @param {Level} level
 * @param {(edge: Edge) => string} hrefOf
 */
function edgeLists(node, level, hrefOf) {
  return /** @type {const} */ ([["Uses", "from", "to"], ["Used by", "to", "from"]]).map(([title, own, other]) => {
    const edges = level.edges.filter((edge) => edge[own] === node.id);
    return section(title, edges.map((edge) =>
      h("a", { class: "entry", href: hrefOf(edge) },
        h("span", {}, level.cards.find((card) => card.id === edge[other])?.name, edge.label && h("span", { class: "muted" }, ` ${edge.label}`)),
        edge.state !== "observed" && edgeBadge(edge.state), h("span", { class: "muted" }, edge.count ? count(edge.count, "line") : ""))));
  });
}

/** @param {NodeDetail["roles"][number]} files */
function fileList({ role, total, items }) {
  const rows = (items ?? []).map((path) => h("li", { class: "line" }, placeLink(path, undefined, fileName(path)), editorLink(path)));
  return h("details", { "data-key": `role ${role}`, open: role === "core" && total <= 15 },
    h("summary", { "data-key": `summary ${role}` }, `${sentence(role)} files`, h("span", { class: "tally" }, total)),
    h("ul", { class: "list" }, rows), cutNote(rows.length, total));
}

/** @param {string[] | undefined} values */
const badges = (values) => values?.map((value) => badge(value));

/**
 * @param {NodeDetail} node
 * @param {Level} level the level that shows it
 * @param {{edge: (edge: Edge) => string, inside: string}} links
 */
export function nodePanel(node, level, links) {
  return [
    h("h2", {}, node.name),
    h("p", { class: "line muted" }, sizeOf(node), node.stage === "approved" && badge("approved", "good", "check"), badgesOf(node)),
    prose(node.doc),
    h("div", { class: "actions" },
      node.parts > 0 && h("a", { class: "button primary", href: links.inside }, `Open ${count(node.parts, "part")}`, icon("next")),
      node.files > 0 && h("a", { class: "button", href: href("code", { node: node.id }) }, "Code map")),
    promptButtons(`the node ${node.id}`, node.id),
    partSection("Violations", node.broken, violationWithRule),
    section("Drift", node.drift),
    section("Criteria", node.criteria?.map(({ text, check }) => h("div", { class: "criterion" }, text, check && h("code", {}, check)))),
    section("Pending changes", node.pending?.map(({ summary, why, comment }) => [summary, h("div", { class: "muted" }, dotted(why, comment))])),
    section("Notes", node.notes.map((t) => [thread(t), !t.resolved && !t.answered && t.notes[0].kind === "question" && h("a", { href: href("inbox") }, "Answer in the inbox")])),
    node.todos.total > 0 && [partSection("Open todos", node.todos, mentionEntry), h("p", {}, h("a", { href: href("todos", { node: node.id }) }, "On the board"))],
    partSection("Memory", node.memory, mentionEntry),
    section("Entry points", node.entry?.map((at) => h("div", { class: "line" }, placeLink(at.path, at.line, at.name), editorLink(at.path, at.line)))),
    ...edgeLists(node, level, links.edge),
    partSection("Evidence", node.evidence, excerpt),
    node.roles.length > 0 && h("section", {}, h("h3", {}, node.parts ? "Its own files" : "Files"), node.roles.map(fileList)),
    recentEvents("Recent events", node.events, { node: node.id }),
    section("Rules", node.rules.map((rule) => h("a", { href: href("rules", { rule: rule.id }) }, rule.name))),
    section("Attachments", node.attachments?.map((item) => (/:\/\/|\.\.\//.test(item) ? webLink(item, item) : h("div", { class: "line" }, placeLink(item), editorLink(item))))),
    h("dl", { class: "facts" }, fact("Id", badge(node.id)), fact("Scope", badges(node.scope)), fact("Tags", badges(node.tags)), fact("Stack", badges(node.stack)),
      fact("Record", node.record && [placeLink(node.record), editorLink(node.record)])),
  ];
}
