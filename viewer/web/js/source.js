// Shows code and diffs.

/** @import {Excerpt} from "./types.js" */
import { h } from "./dom.js";
import { editorLink, placeLink } from "./links.js";
import { spelled } from "./text.js";

// One rough lexer serves every language: it colours, and nothing depends on its being right.
const keywords = new Set(
  `abstract as async await break case catch class const continue def default defer do elif else end enum export extends false final finally fn for from
  fun func function go if impl implements import in interface let match mod module mut namespace new nil None null override package private protected
  pub public raise range require return select self static struct super switch this throw trait true True False try type use using val var void
  when where while with yield`.split(/\s+/),
);
const hashComments = /^(Python|Ruby|Shell|YAML|TOML|Makefile|Dockerfile|HCL|Perl|Elixir)$/;
const plain = /^(|Markdown|MDX|Text|reStructuredText)$/;
const strings = /"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/.source;

/**
 * @param {string} text
 * @param {string} language
 * @returns {(Node | string)[][]} the pieces of each line
 */
function highlight(text, language) {
  if (plain.test(language)) return text.split("\n").map((line) => [line]);
  const comments = hashComments.test(language) ? /#.*/.source : /\/\/.*|\/\*[^]*?(?:\*\/|$)/.source;
  /** @type {(Node | string)[][]} */
  const lines = [[]];
  for (const [token, comment, string, number] of text.matchAll(new RegExp(`(${comments})|(${strings})|(\\d\\w*)|\\w+|\\s+|[^]`, "g"))) {
    const kind = comment ? "comment" : string ? "string" : number ? "number" : keywords.has(token) && "keyword";
    token.split("\n").forEach((piece, i) => {
      if (i > 0) lines.push([]);
      const line = lines[lines.length - 1];
      if (kind) line.push(h("span", { class: kind }, piece));
      else line.push(typeof line.at(-1) === "string" ? line.pop() + piece : piece);
    });
  }
  return lines;
}

/** @param {Excerpt} e */
export const listing = (e) =>
  h("pre", { class: "listing" }, highlight(e.text, e.language).map((pieces, i) =>
    h(e.first + i === e.mark ? "mark" : "span", { class: "row", "data-line": e.first + i }, h("code", {}, pieces))));

/** @param {Excerpt} e */
export const excerpt = (e) =>
  h("figure", { class: "excerpt" },
    h("figcaption", { class: "line" }, placeLink(e.path, e.mark), editorLink(e.path, e.mark)),
    e.text ? listing(e) : e.note && h("p", { class: "muted" }, e.note));

/**
 * A unified diff, in which a line with no sign names a file.
 * @param {string} text
 */
export function diff(text) {
  /** @type {Record<string, string>} */
  const kinds = { "+": "plus", "-": "minus", "@": "hunk", " ": "same", "\\": "hunk" };
  const lines = spelled(text).replace(/\n$/, "").split("\n");
  return h("pre", { class: "diff" }, lines.map((line) => h("span", { class: kinds[line[0] ?? " "] ?? "file" }, line || " ")));
}
