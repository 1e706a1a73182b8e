// The inspector of an edge.

/** @import {Answers} from "../types.js" */
import { edgeStates } from "../canvas/legend.js";
import { h } from "../dom.js";
import { excerpt } from "../source.js";
import { badge, mark, partSection, section, violationWithRule } from "../widgets.js";
import { promptButtons } from "./prompts.js";

/** The tone and the icon of each state but observed. @type {Record<string, [string, string]>} */
export const edgeLooks = { confirmed: ["good", "check"], undeclared: ["warn", "warning"], absent: ["warn", "clock"], inferred: ["info", "question"], violating: ["bad", "stop"] };

/** @param {string} state */
export const edgeBadge = (state) => badge(state, ...(edgeLooks[state] ?? ["plain", "eye"]));

/** @param {Answers["edge"]} edge */
export function edgePanel(edge) {
  const [from, to] = edge.ends;
  return [
    h("h2", {}, from.name, h("span", { class: "muted" }, ` ${edge.label || "uses"} `), to.name),
    h("p", { class: "line muted" }, edge.change && mark(edge.change), edgeBadge(edge.state), edgeStates[edge.state], edge.confidence ? `(confidence ${edge.confidence})` : null),
    promptButtons(`the edge from the node ${from.id} to the node ${to.id}`, from.id),
    partSection("Violations", edge.violations, violationWithRule),
    section("The code behind it", edge.lines.map(excerpt), Math.max(edge.count, edge.lines.length)) ?? h("p", {}, "No line of code shows this edge."),
  ];
}
