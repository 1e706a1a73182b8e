// A dialog in which a record is written. It lies outside what a page draws again, so no change in the repository disturbs the typing.

import { refresh } from "./api.js";
import { h, openDialog, replace, unlessBusy } from "./dom.js";
import { icon } from "./icons.js";
import { messageOf } from "./text.js";
import { notice } from "./widgets.js";

/**
 * @typedef {string | string[]} Value
 * @typedef {Record<string, Value | undefined>} Values
 * @typedef {{element: HTMLElement, read: () => Value}} Control
 */

/**
 * A field is a line of text, unless it has `choices`, or is `long` or a `list`. Choices and suggestions are pairs of a value and its label.
 * @typedef {{name: string, label: string, hint?: string, choices?: string[][], suggestions?: string[][], long?: boolean, list?: boolean, wide?: boolean, required?: boolean}} Field
 */

/**
 * `latest` gives the record as it is now, and is absent for a new one. `save` gets only the fields that the writer has changed, or all of a new record.
 * @typedef {{title: string, fields: Field[], values: Values, latest?: () => Promise<{values: Values, revision: string}>,
 *   save: (changes: Values, revision: string | undefined) => Promise<unknown>}} Form
 */

/**
 * @param {Value | undefined} a
 * @param {Value | undefined} b
 */
const same = (a, b) => [a ?? []].flat().join("\n") === [b ?? []].flat().join("\n");

/**
 * @param {Field} field
 * @param {HTMLInputElement} input
 * @param {string[]} items
 * @returns {Control}
 */
function listControl({ suggestions = [] }, input, items) {
  const chips = h("span", { class: "line" });
  const read = () => [...new Set([...items, input.value.trim()])].filter(Boolean);
  /** @param {string[]} now */
  function set(now) {
    items = now;
    replace(chips, items.map((item) => {
      const label = suggestions.find(([value]) => value === item)?.[1] ?? item;
      return h("button", { type: "button", class: "chip", "aria-label": `Take off ${label}`, title: item, onclick: () => (set(items.filter((other) => other !== item)), input.focus()) }, h("span", {}, label), icon("close"));
    }));
  }
  const take = () => (set(read()), (input.value = ""));
  input.setAttribute("form", "none"); // so that Enter adds an item, and never saves
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && take());
  // A suggestion that is picked comes as an input that was not typed.
  input.addEventListener("input", (event) => (!event.inputType || event.inputType === "insertReplacementText") && take());
  set(items);
  return { element: h("div", { class: "chips" }, chips, input), read };
}

/**
 * @param {Field} field
 * @param {Value | undefined} value
 * @returns {Control}
 */
function controlOf(field, value = "") {
  const { name, hint, required, choices, suggestions } = field;
  const attributes = { id: `field-${name}`, name, required, "aria-describedby": hint && `hint-${name}` };
  const element = choices ? h("select", attributes, choices.map(([choice, label]) => h("option", { value: choice }, label)))
    : field.long ? h("textarea", attributes)
    : h("input", { ...attributes, type: "text", autocomplete: "off", list: suggestions && `suggestions-${name}` });
  if (field.list && element instanceof HTMLInputElement) return listControl(field, element, [value].flat().filter(Boolean));
  element.value = String(value);
  return { element, read: () => element.value };
}

/** @param {Form} form */
export function openForm({ title, fields, values, latest, save }) {
  const controls = fields.map((field) => controlOf(field, values[field.name]));
  const opened = controls.map((control) => control.read());
  const changed = () => fields.filter((_, i) => !same(controls[i].read(), opened[i]));
  const status = h("div");
  const button = h("button", { class: "primary" }, "Save");
  // What the writer knows the record to be.
  let known = values;

  /** A field that someone else has changed too is shown first, and replaced only by a second Save. */
  async function submit() {
    const own = latest ? changed() : fields.filter((_, i) => controls[i].read().length);
    const now = await latest?.();
    const clashes = now ? own.filter(({ name }) => !same(now.values[name], known[name])) : [];
    known = { ...known, ...Object.fromEntries(clashes.map(({ name }) => [name, now?.values[name]])) };
    if (clashes.length) {
      return replace(status, notice("warn", "This has changed since you opened it. Save again to put yours in its place."),
        clashes.map(({ name, label }) => [h("h3", {}, `${label}, as it is now`), h("pre", { class: "output", tabindex: 0 }, [known[name] ?? []].flat().join("\n"))]));
    }
    await save(Object.fromEntries(own.map((field) => [field.name, controls[fields.indexOf(field)].read()])), now?.revision);
    dialog.close();
    refresh();
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    await unlessBusy(form, () => submit().catch((error) => replace(status, notice("bad", messageOf(error)))));
    status.scrollIntoView({ block: "nearest" });
  }

  /** Escape also closes a list of suggestions, so one too many must not lose the text. @param {Event} event */
  function oncancel(event) {
    if (!changed().length) return;
    event.preventDefault();
    replace(status, notice("info", "Your changes are not saved. Cancel drops them."));
  }

  const form = h("form", { onsubmit },
    h("div", { class: "scroll" }, h("h2", {}, title),
      h("div", { class: "fields" }, fields.map(({ name, label, hint, suggestions, long, list, wide }, i) =>
        h("div", { class: long || list || wide ? "wide" : null }, h("label", { for: `field-${name}` }, label), controls[i].element,
          suggestions && h("datalist", { id: `suggestions-${name}` }, suggestions.map(([value, text]) => h("option", { value }, text))),
          hint && h("p", { class: "muted", id: `hint-${name}` }, hint)))),
      status),
    h("div", { class: "actions footer" }, h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"), button));
  /** @type {HTMLDialogElement} */
  const dialog = openDialog({ class: "form", "aria-label": title, oncancel }, form);
}
