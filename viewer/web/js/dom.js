// Builds elements. Strings always become text nodes: the page never parses HTML.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
function nodes(children) {
  return children.flat(3).flatMap((child) => (child === false || child == null ? [] : [child instanceof Node ? child : String(child)]));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value != null && (value !== false || name.startsWith("aria-"))) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Makes an HTML element. An attribute such as `onclick` takes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} element */
const keyOf = (element) => element.getAttribute("data-key") ?? element.getAttribute("href");

/**
 * Replaces what a container holds without losing the reader's place. An element with the
 * `data-key` or the `href` of an earlier one keeps its focus, caret, scroll and whether it is open.
 * @param {Element} container
 * @param {...Child} children
 */
export function replace(container, ...children) {
  const active = document.activeElement;
  const focused = active && active !== container && container.contains(active) ? active : null;
  const before = new Map([...container.querySelectorAll("[data-key]")].map((old) => [keyOf(old), { old, top: old.scrollTop }]));
  const alike = () => [...container.querySelectorAll("[data-key], [href]")].filter((other) => focused && keyOf(other) === keyOf(focused));
  const nth = focused ? alike().indexOf(focused) : -1;
  const { scrollTop } = container;
  container.replaceChildren(...nodes(children));
  for (const now of container.querySelectorAll("[data-key]")) {
    const was = before.get(keyOf(now));
    if (now instanceof HTMLDetailsElement && was?.old instanceof HTMLDetailsElement) now.open = was.old.open;
    if (was?.top) now.scrollTop = was.top;
  }
  container.scrollTop = scrollTop;
  if (!focused) return;
  const heirs = alike();
  const heir = heirs[nth] ?? heirs[0];
  if (heir instanceof HTMLElement || heir instanceof SVGElement) heir.focus({ preventScroll: true });
  if (heir instanceof HTMLTextAreaElement && focused instanceof HTMLTextAreaElement) heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/**
 * Makes an element all that a container holds. One that is there already stays, with its focus and scroll.
 * @param {Element} container
 * @param {Element} child
 */
export function mount(container, child) {
  if (container.firstChild !== child) container.replaceChildren(child);
}

/**
 * Marks an element as busy during some work, and drops work that comes meanwhile, as from a second click.
 * @param {Element} element
 * @param {() => Promise<unknown>} work
 */
export async function unlessBusy(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  await work();
  element.ariaBusy = "false";
}

/**
 * Shows a modal dialog, which is removed once it is closed.
 * @param {Attributes} attributes
 * @param {Element} content
 */
export function openDialog(attributes, content) {
  const dialog = h("dialog", attributes, content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Reports whether a key is an Escape that no dialog or popover takes.
 * @param {KeyboardEvent} event
 */
export const isFreeEscape = ({ key }) => key === "Escape" && !document.querySelector(":modal, :popover-open");

/** Reports whether the focus is on nothing that a key could work. */
export function focusLost() {
  const active = document.activeElement;
  return !active || active.matches("body, main") || !active.checkVisibility();
}

/**
 * Puts an element on a box of the plane.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {import("./types.js").Box} box
 */
export function place(element, box) {
  Object.assign(element.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.w}px`, height: `${box.h}px` });
  return element;
}

let press = Promise.resolve();
addEventListener("pointerdown", () => {
  press = new Promise((resolve) => {
    const ending = new AbortController();
    const end = () => (ending.abort(), setTimeout(resolve));
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, end, { signal: ending.signal, capture: true });
    setTimeout(end, 1000); // a menu or a long drag must not hold the page back
  });
}, true);

/** Resolves once no click is under way. One would be lost if its element were replaced between press and release. */
export const released = () => press;
