// The controls that narrow a list. They are made once, so that a change which arrives does not close a menu or disturb typing.

/** @import {Params} from "./types.js" */
import { h, replace } from "./dom.js";
import { icon } from "./icons.js";
import { adjust } from "./route.js";
import { sessionName } from "./text.js";

/** Changes a filter, and returns to the list's first page. @param {Params} changes */
export const narrow = (changes) => adjust({ ...changes, before: undefined });

/**
 * Leaves a menu alone unless it differs, as it may be open.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices each a value and its label
 * @param {string} chosen
 */
export function offer(select, choices, chosen) {
  const offered = JSON.stringify([choices, chosen]);
  if (select.dataset.offered !== offered) replace(select, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  select.dataset.offered = offered;
}

/**
 * @param {string} name of a param
 * @param {string} label
 */
export function chooser(name, label) {
  const element = h("select", { name, "aria-label": label, onchange: (event) => narrow({ [name]: event.target.value }) });
  return {
    element,
    /**
     * It is hidden while there is nothing to choose.
     * @param {string[][]} choices each a value and its label
     * @param {Params} params
     */
    draw(choices, { [name]: chosen = "" }) {
      const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
      offer(element, all, chosen);
      element.hidden = all.length < 2;
    },
  };
}

/** Sets the param `q` as one types. @param {string} label */
export function finder(label) {
  const element = h("input", { type: "search", "aria-label": label, placeholder: label, maxlength: 200, oninput: (event) => adjust({ q: event.target.value.trim() }) });
  return {
    element,
    /** @param {Params} params */
    draw({ q = "" }) {
      if (document.activeElement !== element) element.value = q;
    },
  };
}

/**
 * A filter that came from a link, and can only be taken off.
 * @param {string} name
 * @param {string | undefined} value
 */
export const filterChip = (name, value) =>
  value ? h("button", { type: "button", "data-key": name, title: `Stop filtering by ${value}`, onclick: () => narrow({ [name]: undefined }) }, h("span", { class: "muted" }, name), name === "session" ? sessionName(value) : value, icon("close")) : null;
