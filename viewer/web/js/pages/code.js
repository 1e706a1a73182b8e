// The code map: from a node down to its files and symbols, with their calls, their impact and the paths between them.

/** @import {Child} from "../dom.js" */
/** @import {Answers, NodeDetail, Page, Params, Use} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { icon } from "../icons.js";
import { editorLink } from "../links.js";
import { adjust, href } from "../route.js";
import { listing } from "../source.js";
import { count, fileName, messageOf } from "../text.js";
import { badge, breadcrumbs, empty, notice, partSection, prose, section } from "../widgets.js";

/**
 * @param {Use} use
 * @param {string} [view] the view that its link opens
 */
const useLink = (use, view) =>
  h("a", { class: "use", href: use.target ? href("code", { target: use.target, view }) : null },
    h("span", { class: "line" }, h("b", {}, use.name || fileName(use.path)), use.guess && badge("guess", "info", "question"), !["calls", "imports", ""].includes(use.relation) && badge(use.relation)),
    h("span", { class: "path muted" }, use.name ? `${use.path}:${use.line}` : use.path));

/** @param {Use[]} uses */
const chain = (uses) => h("ol", { class: "steps" }, uses.map((use, i) => h("li", {}, i > 0 && h("span", { class: "muted" }, use.relation, icon("next")), useLink({ ...use, relation: "" }))));

/** @param {string | undefined} blind */
const caveat = (blind) => blind && h("p", { class: "muted" }, blind);

/** Each view of a file or a symbol. @type {Record<string, {title: string, draw: (code: Answers["code"], params: Params) => Promise<Child[]> | Child[]}>} */
const views = {
  source: {
    title: "Source",
    draw: ({ source, lines }) => [
      source.text ? listing(source) : h("p", { class: "muted" }, source.note ? `Not shown: ${source.note}.` : "This is empty."),
      lines > 2000 && h("p", { class: "muted" }, `At most 2,000 of its ${count(lines, "line")} are shown.`),
    ],
  },
  calls: {
    title: "Calls and imports",
    draw: (code) => [
      h("div", { class: "butterfly" },
        partSection("Used by", code.usedBy, (use) => useLink(use, "calls")) ?? h("section", {}, h("h3", {}, "Used by"), "Nothing."),
        h("div", { class: "self" }, icon("next"), h("b", {}, code.name || fileName(code.path)), icon("next")),
        partSection("Uses", code.uses, (use) => useLink(use, "calls")) ?? h("section", {}, h("h3", {}, "Uses"), "Nothing in this repository.")),
      caveat(code.blind),
    ],
  },
  impact: {
    title: "Impact",
    async draw({ target }) {
      const { code, tests, depth, deeper, blind } = await get("impact", { target });
      return [
        partSection(`Files that depend on it, within ${depth} steps`, code, chain) ?? h("p", {}, "No other code depends on it."),
        deeper && h("p", { class: "muted" }, "More depend on it from further away."),
        partSection("Tests that reach it", tests, chain) ?? h("p", {}, "No test reaches it."),
        caveat(blind),
      ];
    },
  },
  path: {
    title: "Path to…",
    async draw({ target }, { to }) {
      const found = to ? await get("path", { target, to }).catch(messageOf) : null;
      if (!found) return [h("p", { class: "muted" }, "Name a symbol, a file, a folder or a node, to see the shortest chain of calls or imports between the two.")];
      if (typeof found === "string") return [notice("warn", found)];
      return found.chain.length ? [chain(found.chain)] : [h("p", {}, "No chain of calls, references or imports leads there, or back."), caveat(found.blind)];
    },
  },
};

/**
 * @param {NodeDetail} node
 * @param {Answers["code"] | undefined} code
 * @param {string | undefined} view
 */
function browser(node, code, view) {
  /** @param {string} path */
  const file = (path) => [
    h("a", { class: "entry", href: href("code", { node: node.id, target: path, view }), title: path, "aria-current": (path === code?.path && !code.name) || null }, h("span", {}, fileName(path))),
    path === code?.path && h("ul", { class: "symbols" }, code.outline.map((symbol) =>
      h("li", { class: symbol.member ? "member" : null }, h("a", { class: "entry", href: href("code", { node: node.id, target: symbol.target, view }), title: symbol.name, "aria-current": symbol.target === code.target || null },
        h("span", {}, symbol.member ? symbol.name.slice(symbol.name.lastIndexOf(".") + 1) : symbol.name), h("span", { class: "muted" }, symbol.kind))))),
  ];
  return [
    section("Parts", node.children.map((child) => h("a", { class: "entry", href: href("code", { node: child.id }) }, h("span", {}, child.name), icon("next")))),
    ...node.roles.map((files) => partSection(`${files.role} files`, files, file)),
  ];
}

/** @returns {Page} */
export function codePage() {
  const [where, side] = [h("div", { class: "where" }), h("nav", { class: "browser", "aria-label": "Files and symbols" })];
  const [head, body] = [h("div", { class: "head" }), h("div", { class: "body", tabindex: 0, role: "region", "aria-label": "Code" })];
  const other = h("input", { type: "text", "aria-label": "The other end", placeholder: "A symbol, file, folder or node", spellcheck: "false" });
  const form = h("form", { class: "reply", onsubmit: (event) => (event.preventDefault(), adjust({ to: other.value.trim() })) }, other, h("button", {}, "Find the path"));
  let shown = "";
  return {
    element: h("div", { class: "page" }, h("div", { class: "bar" }, where), h("div", { class: "split code" }, side, h("div", { class: "page" }, head, form, body))),
    async show(params) {
      const code = params.target ? await get("code", { target: params.target }) : undefined;
      const node = await get("node", { id: params.node ?? code?.owner.id ?? "root" });
      const view = params.view && Object.hasOwn(views, params.view) ? params.view : "source";
      const content = code ? await views[view].draw(code, params) : [];
      return () => {
        replace(where, breadcrumbs(node.trail, (id) => (id ? href("code", { node: id }) : href("map", { flow: node.flow }))), h("span", { class: "about" }),
          h("a", { class: "button quiet", href: href("map", { node: node.id }) }, "Show on the map"));
        replace(side, browser(node, code, params.view));
        replace(head, code && [
          h("div", { class: "line" }, h("h2", {}, code.name || fileName(code.path)), badge(code.kind), h("span", { class: "path muted" }, code.path), editorLink(code.path, code.source.mark ?? code.line)),
          code.name && code.doc && h("p", { class: "muted doc" }, code.doc),
          h("nav", { class: "tabs", "aria-label": "Views of the code" }, Object.entries(views).map(([id, { title }]) =>
            h("a", { href: href("code", { ...params, view: id }), "aria-current": id === view ? "page" : null }, title))),
        ]);
        form.hidden = !code || view !== "path";
        replace(body, ...content, !code && [empty(node.name, node.roles.length ? "Choose a file to see its symbols, what calls them, and what a change would reach." : node.children.length ? "Choose a part to see its files." : "This has no files yet."), prose(node.doc)]);
        if (shown === location.hash) return;
        [shown, other.value, body.scrollTop] = [location.hash, params.to ?? "", 0];
        body.querySelector("mark")?.scrollIntoView({ block: "center" });
        side.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
      };
    },
  };
}
