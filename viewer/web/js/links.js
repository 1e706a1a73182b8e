// Links to a line of a file, in the code map and in the reader's editor.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { href } from "./route.js";

/** A path on Windows starts with its drive, and that of a URL with a slash. @param {string} path */
const rooted = (path) => (path.startsWith("/") ? path : `/${path}`);

/** @type {Record<string, (path: string, line: number) => string>} */
export const editors = {
  "VS Code": (path, line) => `vscode://file${rooted(path)}:${line}`,
  Cursor: (path, line) => `cursor://file${rooted(path)}:${line}`,
  Zed: (path, line) => `zed://file${rooted(path)}:${line}`,
  JetBrains: (path, line) => `idea://open?file=${path}&line=${line}`,
};

export const editorKey = "corbel.editor";
export const chosenEditor = () => Object.keys(editors).find((name) => name === localStorage.getItem(editorKey)) ?? "VS Code";

/** The absolute path that the checkout's files are under. */
export const checkout = { path: "" };

/**
 * @param {string} editor
 * @param {string} absolute a path on any system
 * @param {number} line
 */
export function editorAddress(editor, absolute, line) {
  const steps = absolute.split(absolute.startsWith("/") ? "/" : /[\\/]/);
  return editors[editor](steps.map((step, i) => (i ? encodeURIComponent(step) : step)).join("/"), line);
}

/**
 * @param {string} path
 * @param {number} line
 */
export function editorLink(path, line = 1) {
  const label = `Open ${path} in ${chosenEditor()}`;
  return h("a", { class: "editor", href: editorAddress(chosenEditor(), `${checkout.path}/${path}`, line), title: label, "aria-label": label }, icon("out"));
}

/**
 * @param {string} path
 * @param {number} [line]
 * @param {string} [text]
 */
export function placeLink(path, line, text) {
  const target = line ? `${path}:${line}` : path;
  const link = path.startsWith(".corbel/") ? null : href("code", { target });
  return h("a", { class: "path", href: link, title: text && target }, text ?? target);
}

/**
 * A changed file, which has no link if it is among those that have gone since.
 * @param {string} path
 * @param {string[] | undefined} gone
 */
export const changedLink = (path, gone) => (gone?.includes(path) ? h("span", { class: "path" }, path) : placeLink(path));
