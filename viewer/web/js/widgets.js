// The small pieces that several views share.

/** @import {Card, Part, Problem, Prose, Ref, Thread, Violation} from "./types.js" */
/** @import {Child} from "./dom.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { editorLink, placeLink } from "./links.js";
import { go, href } from "./route.js";
import { count, when } from "./text.js";

/**
 * @param {string} text
 * @param {string} tone good, warn, bad, info or plain
 * @param {string} [symbol]
 */
export const badge = (text, tone = "plain", symbol) => h("span", { class: `badge ${tone}` }, symbol && icon(symbol), text);

/** Each mark's word, tone, icon and meaning. @type {Record<string, [string, string, string, string]>} */
export const marks = {
  added: ["added", "good", "plus", "only the proposal or the later revision has it"],
  removed: ["removed", "bad", "minus", "it goes"],
  "moved-in": ["moved in", "warn", "next", "it comes from another level"],
  "moved-out": ["moved out", "warn", "back", "it goes to another level"],
  edited: ["changed", "warn", "pencil", "it differs, or has a pending change"],
  within: ["changes inside", "warn", "pencil", "something under it differs"],
  "plan-approved": ["to build", "info", "clock", "its plan is approved, and its code is not"],
  working: ["working", "info", "play", "a run is at work on it"],
  draft: ["draft", "warn", "eye", "a run has built and verified it, and a person has yet to accept it"],
  "draft-rejected": ["rejected", "bad", "close", "a person has rejected its draft"],
  "needs-attention": ["attention", "warn", "warning", "drift, a faulty record, or an urgent note"],
  "open-question": ["question", "info", "question", "a question on it is open"],
  unverified: ["unverified", "warn", "clock", "nothing has verified its changed code"],
  "has-diff": ["diff", "plain", "diff", "some of its files are not as committed"],
  locked: ["locked", "plain", "lock", "it refuses an agent's changes"],
  pinned: ["pinned", "plain", "pin", "a resync leaves it alone"],
};

/** @param {string} name */
export function mark(name) {
  const [word, tone, symbol] = marks[name === "changed" ? "edited" : name] ?? [name, "info", "clock"];
  return badge(word, tone, symbol);
}

/**
 * A card's badges, those that matter most first.
 * @param {Card} card
 */
export function badgesOf(card) {
  const stage = card.stage !== "approved" && card.change !== "added" && card.stage;
  const names = [stage, ...[...(card.signals ?? [])].reverse(), card.locked && "locked", card.pinned && "pinned"];
  return [
    ...(card.change ? [mark(card.change)] : []),
    ...(card.violations ? [badge(count(card.violations, "violation"), "bad", "stop")] : []),
    ...names.flatMap((name) => (name ? [mark(name)] : [])),
  ];
}

/**
 * @param {string} symbol
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const iconButton = (symbol, label, onclick) =>
  h("button", { class: "quiet square", "aria-label": label, title: label, "data-key": label, onclick }, icon(symbol));

/**
 * @param {string} address
 * @param {string} label
 */
export const backLink = (address, label) => h("a", { class: "back", href: address }, icon("back"), label);

/**
 * Says that a list is cut, if it is.
 * @param {number} shown
 * @param {number} total
 * @param {string} [noun]
 */
export const cutNote = (shown, total, noun) => shown < total && h("p", { class: "muted" }, `${shown} of ${noun ? count(total, noun) : total.toLocaleString("en")} shown`);

/** Ends a list that has only the latest. @param {"run" | "session"} kind */
export const earlierNote = (kind) => h("p", { class: "muted" }, `Earlier ${kind}s are in `, h("a", { href: href("timeline", { kind }) }, "the timeline"), ".");

/**
 * A section with a heading, or nothing if it has no content.
 * @param {string} title
 * @param {Child[] | false | null | undefined} items
 * @param {number} [total]
 */
export function section(title, items, total) {
  if (!items || !items.length) return null;
  return h("section", {}, h("h3", {}, title, total ? h("span", { class: "tally" }, total) : null), h("ul", { class: "list" }, items.map((item) => h("li", {}, item))), cutNote(items.length, total ?? 0));
}

/**
 * @template T
 * @param {string} title
 * @param {Part<T>} part
 * @param {(item: T) => Child} show
 */
export const partSection = (title, part, show) => section(title, part.items?.map(show), part.total);

/**
 * A line of a list of facts, or nothing if it has no value.
 * @param {string} name
 * @param {Child} value
 */
export const fact = (name, value) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []);

/**
 * What a view says when it has nothing to show.
 * @param {string} title
 * @param {...Child} text
 */
export const empty = (title, ...text) => h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, ...text));

/** Sets what stands between backticks as code. @param {string} text */
export const withCode = (text) => text.split("`").map((piece, i) => (i % 2 ? h("code", {}, piece) : piece));

/**
 * @param {string} tone
 * @param {string} text
 */
export const notice = (tone, text) => h("p", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, withCode(text));

export const unpaired = () => notice("info", "This browser can read but not decide. To pair it, run `corbel open` in your own terminal.");

const proseTags = /** @type {const} */ (["p", "h4", "blockquote", "ul", "ol", "li", "hr", "code", "pre", "em", "strong", "table", "tr", "td"]);

/**
 * A link if it leads to the web, and otherwise only its text.
 * @param {string} address
 * @param {...Child} children
 */
export const webLink = (address, ...children) =>
  /^https?:\/\//i.test(address) ? h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, ...children) : h("span", { title: address }, ...children);

/**
 * @param {Prose} piece
 * @returns {Node | string}
 */
function proseNode({ tag, text = "", href: address = "", children = [] }) {
  const known = proseTags.find((name) => name === tag);
  if (known) return h(known, {}, text, children.map(proseNode));
  return tag ? webLink(address, text, children.map(proseNode)) : text;
}

/** @param {Prose[]} pieces */
export const prose = (pieces) => h("div", { class: "prose" }, pieces.map(proseNode));

/** @param {Ref} node */
export const nodeLink = ({ id, name }) => h("a", { href: href("map", { node: id, card: id === "root" ? undefined : id }) }, name);

/** @param {string} run */
export const runLink = (run) => h("a", { href: href("runs", { run }) }, `run ${run}`);

/** @param {Violation} v */
export const violation = (v) =>
  h("div", {},
    h("div", { class: "line" }, v.new ? badge(`new ${v.severity}`, v.severity === "error" ? "bad" : "warn", "stop") : badge("baseline"), placeLink(v.path, v.line), editorLink(v.path, v.line)),
    h("div", {}, v.message),
    v.chain && h("ol", { class: "chain" }, v.chain.map((step) => h("li", {}, placeLink(step.path, step.line), ` imports ${step.to}`))));

/** @param {Violation} v */
export const violationWithRule = (v) => [h("a", { href: href("rules", { rule: v.rule }) }, v.title), violation(v)];

/** @param {Problem} p */
export const problem = (p) => h("p", { class: "notice bad" }, h("code", {}, `${p.path}:${p.line}`), ` ${p.reason}`);

/** @param {Thread} t */
export const thread = (t) =>
  h("div", { class: `thread${t.resolved ? " resolved" : ""}` }, t.notes.map((note, i) =>
    h("div", { class: "note" },
      h("div", { class: "line muted" }, badge(note.kind, note.kind === "question" && !t.resolved ? "info" : "plain"), h("b", {}, note.author), when(note.created),
        i === 0 && [t.priority === "high" && badge("high", "warn", "warning"), t.pinned && mark("pinned"), t.resolved && badge("resolved", "good", "check")]),
      prose(note.text))));

/**
 * @param {Ref[]} trail
 * @param {(id: string) => string} hrefOf
 */
export const breadcrumbs = (trail, hrefOf) =>
  h("nav", { class: "crumbs", "aria-label": "Breadcrumbs" }, trail.map((node, i) =>
    [i > 0 && icon("next"), h("a", { href: hrefOf(node.id), "aria-current": i === trail.length - 1 ? "page" : null }, node.name)]));

/**
 * @param {string} page
 * @param {Ref[]} flows
 * @param {string} chosen
 */
export const flowSwitcher = (page, flows, chosen) =>
  h("select", { "aria-label": "Flow", "data-key": "flow", onchange: (event) => go(page, { flow: event.target.value }) },
    flows.map((flow) => h("option", { value: flow.id, selected: flow.id === chosen }, flow.name)));
