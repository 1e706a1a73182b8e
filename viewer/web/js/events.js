// Shows events of the timeline, wherever they appear.

/** @import {Event, Params} from "./types.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { changedLink } from "./links.js";
import { href } from "./route.js";
import { mentionLink } from "./shelf.js";
import { byDay, sessionName, spelled, when } from "./text.js";
import { badge, nodeLink, runLink, withCode } from "./widgets.js";

/** Each kind's icon. @type {Record<string, string>} */
export const kinds = { session: "chat", edit: "pencil", command: "prompt", test: "flask", index: "search", note: "question", decision: "check", run: "play", todo: "list" };

const mostLinks = 4;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} link
 * @param {number} more how many there are besides
 */
function some(items, link, more = 0) {
  const rest = Math.max(0, items.length - mostLinks) + more;
  return [...items.slice(0, mostLinks).map(link), rest > 0 && h("span", {}, `and ${rest} more`)];
}

/**
 * @param {Event} e
 * @param {string} time
 * @param {Params} known what goes without saying, as the list is of one node, run or session
 */
function drawEvent(e, time, known) {
  const request = e.target?.match(/^request:(.+)/)?.[1];
  const paths = some(e.paths ?? [], (path) => changedLink(path, e.gone), e.morePaths);
  return h("li", { class: "event" },
    h("span", { class: `kind${e.failed ? " failed" : ""}` }, icon(e.failed ? "close" : kinds[e.kind]), e.kind),
    h("div", { class: "what" },
      h("div", { class: "line" }, e.summary && (["command", "test"].includes(e.kind) ? h("code", {}, spelled(e.summary)) : h("span", {}, withCode(spelled(e.summary)))), e.about && mentionLink(e.about), paths, e.failed && !/^(failed|rejected)/.test(e.summary) && badge("failed", "bad")),
      h("div", { class: "line muted" }, h("span", {}, e.actor),
        e.session && e.session !== known.session && h("a", { href: href("timeline", { session: e.session }), title: e.session }, sessionName(e.session)),
        e.run && e.run !== known.run && runLink(e.run),
        request && h("a", { href: href("inbox", { request }) }, `request ${request}`),
        some(e.nodes.filter(({ id }) => id !== known.node), nodeLink))),
    h("time", { class: "muted", datetime: e.at, title: new Date(e.at).toLocaleString() }, time));
}

/** @param {Date} date */
const clock = (date) => date.toLocaleTimeString(undefined, { timeStyle: "short" });

/**
 * Events under a heading for each day.
 * @param {Event[]} events
 * @param {Params} known
 */
export function eventsByDay(events, known) {
  return byDay(events, (e) => e.at).map(([day, own]) => h("section", {}, h("h3", {}, day), h("ol", { class: "box events" }, own.map((e) => drawEvent(e, clock(new Date(e.at)), known)))));
}

/**
 * The latest events of a node or a run, or nothing if it has none.
 * @param {string} title
 * @param {Event[]} events
 * @param {Params} subject
 */
export function recentEvents(title, events, subject) {
  const today = new Date().toDateString();
  const time = (/** @type {Event} */ { at }) => (new Date(at).toDateString() === today ? clock(new Date(at)) : when(at));
  return events.length > 0 && h("section", {}, h("h3", { class: "line" }, title, h("a", { class: "last", href: href("timeline", subject) }, "All in the timeline")),
    h("ol", { class: "box events" }, events.map((e) => drawEvent(e, time(e), subject))));
}
