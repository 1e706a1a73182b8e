// What todos and memories have alike: their visibility, their links and their forms.

/** @import {Mention, Part, Problem, Shelved, Taker} from "./types.js" */
/** @import {Outcome} from "./outcome.js" */
/** @import {Field} from "./form.js" */
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { editorLink, placeLink } from "./links.js";
import { href } from "./route.js";
import { labelOf, spelled } from "./text.js";
import { badge, fact, notice, problem, section } from "./widgets.js";

/** Each visibility's meaning. @type {Record<string, string>} */
const visibilities = {
  "ai-eligible": "sent when it is relevant",
  "ai-pinned": "always sent",
  "human-only": "sent only when you attach it to a run",
  private: "never sent to an agent",
  "never-send": "never sent, exported or embedded",
};

/** @param {Shelved} record */
export const isHidden = ({ visibility }) => !visibility.startsWith("ai-");

/** @param {Shelved} record */
export const visibilityBadge = (record) => (isHidden(record) ? badge(record.visibility, "warn", "lock") : record.visibility === "ai-pinned" && badge("pinned", "plain", "pin"));

/** @type {Field} */
export const visibilityField = {
  name: "visibility", label: "Visibility", wide: true, choices: Object.entries(visibilities).map(([name, meaning]) => [name, `${name}: ${meaning}`]),
  hint: "The last three are kept outside the checkout. What was committed before stays in git's history.",
};

/** @param {string[]} words */
export const choicesOf = (words) => words.map((word) => [word, labelOf(word)]);

/** The nodes that a form suggests, as pairs of an id and a label. */
export async function nodeChoices() {
  /** @type {(branch: import("./types.js").Branch) => string[][]} */
  const under = ({ children = [] }) => children.flatMap((child) => [[child.id, child.name], ...under(child)]);
  return get("tree").then(under, () => []);
}

/** @param {Shelved} record */
export const storageFacts = ({ id, revision, place, visibility, path }) => [
  fact("Visibility", `${visibility}: ${visibilities[visibility]}`),
  fact("Stored", path ? [placeLink(path), editorLink(path)] : place === "local" ? "in this clone, and not committed" : "outside the checkout"),
  fact("Id", [h("code", {}, id), h("span", { class: "muted" }, `revision ${revision}`)]),
];

/** @param {{kind: string, id: string}} record */
export const recordAddress = ({ kind, id }) => (kind === "todo" ? href("todos", { todo: id }) : href("memory", { memory: id }));

/** @param {Mention} record */
export const mentionLink = (record) => h("a", { href: recordAddress(record) }, spelled(record.title));

/** @param {string} status a todo's */
export const statusBadge = (status) => badge(status.replace("-", " "), status === "done" ? "good" : "plain");

/** @param {Mention} record */
export const mentionEntry = (record) =>
  h("a", { class: "entry", href: recordAddress(record) }, h("span", {}, spelled(record.title)), record.status && statusBadge(record.status));

/** A workstream gathers todos, sessions and memory. @param {string} workstream */
export const workstreamLinks = (workstream) => [h("b", {}, workstream), ...["todos", "sessions", "memory"].map((page) => h("a", { href: href(page, { workstream }) }, page))];

/** @param {{problems: Part<Problem>, gap?: string}} answer */
export const faults = ({ problems, gap }) => [
  gap && notice("warn", gap),
  problems.total > 0 && h("details", { class: "faults", "data-key": "faults", open: problems.total <= 3 },
    h("summary", { "data-key": "summary faults" }, "Mistakes in the files", h("span", { class: "tally" }, problems.total)), problems.items?.map(problem)),
];

/**
 * The runs that a human-only record can be attached to.
 * @param {string} kind
 * @param {Shelved & {takers: Taker[]}} record
 * @param {Outcome} outcome
 */
export const attachments = (kind, { id, revision, takers }, outcome) =>
  section("Send it to a run's agent", takers.map(({ id: run, task, attached }) =>
    h("div", { class: "taker" }, h("a", { class: "task", href: href("runs", { run }) }, spelled(task)), attached && badge("attached", "good", "check"),
      h("button", { "data-key": `attach ${run}`, onclick: () => outcome.of(post(attached ? "detach" : "attach", { run, name: `${kind}:${id}`, revision }, {})) }, attached ? "Take off" : "Attach"))));
