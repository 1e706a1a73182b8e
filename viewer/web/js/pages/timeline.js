// What happened in the checkout, the latest first.

/** @import {Page, Params} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { eventsByDay, kinds } from "../events.js";
import { chooser, filterChip, narrow } from "../filters.js";
import { icon } from "../icons.js";
import { href } from "../route.js";
import { sentence } from "../text.js";
import { empty, withCode } from "../widgets.js";

/** Each choice's name, and its values with their labels. @type {Record<string, [string, string[][]]>} */
const choices = {
  kind: ["Kind", [["", "Any kind"], ...Object.keys(kinds).map((kind) => [kind, sentence(kind)])]],
  actor: ["Actor", [["", "Anyone"], ["agent", "An agent"], ["person", "A person"], ["corbel", "corbel"]]],
  since: ["Time", [["", "Any time"], ["1h", "The last hour"], ["1d", "The last day"], ["7d", "The last week"], ["30d", "The last 30 days"]]],
};

/** These come from links, and can only be taken off. */
const subjects = ["node", "path", "run", "session"];

/** @returns {Page} */
export function timelinePage() {
  // The controls are made once, so that an event which arrives does not close a menu or disturb typing.
  const selects = Object.entries(choices).map(([name, [label, options]]) => ({ ...chooser(name, label), options }));
  const words = h("input", { type: "search", "aria-label": "Words", placeholder: "Whole words, then Enter", maxlength: 200, oninput: (event) => event.target.value || narrow({ q: undefined }) });
  const chips = h("span", { class: "line" });
  const list = h("div", { class: "sheet" });
  let shown = "";
  return {
    element: h("div", { class: "page" }, h("form", { class: "bar filters", onsubmit: (event) => (event.preventDefault(), narrow({ q: words.value.trim() })) }, selects.map(({ element }) => element), words, chips), list),
    async show(params) {
      const { events, next } = await get("timeline", params);
      return () => {
        replace(chips, subjects.map((name) => filterChip(name, params[name])));
        replace(list, eventsByDay(events, params),
          !events.length && !next && (Object.values(params).some(Boolean)
            ? empty("No event matches", h("a", { href: href("timeline") }, "Show all events"))
            : empty("Nothing has happened yet", withCode("Sessions, edits and commands appear here once `corbel init` has installed the hooks. So do notes, decisions and runs."))),
          h("div", { class: "actions stepper" },
            h("span", {}, params.before && h("a", { class: "button", href: href("timeline", { ...params, before: undefined }) }, icon("back"), "Latest")),
            next && h("a", { class: "button", href: href("timeline", { ...params, before: next }) }, "Earlier", icon("next"))));
        if (shown === JSON.stringify(params)) return;
        shown = JSON.stringify(params);
        for (const select of selects) select.draw(select.options, params);
        words.value = params.q ?? "";
        list.scrollTop = 0;
      };
    },
  };
}
