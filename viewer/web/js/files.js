// Shows changed files by node, each with its diff on request.

/** @import {Answers, ChangedFile, Params, Part} from "./types.js" */
import { get } from "./api.js";
import { h, replace } from "./dom.js";
import { editorLink } from "./links.js";
import { href } from "./route.js";
import { diff } from "./source.js";
import { count, messageOf, spelled } from "./text.js";
import { badge, cutNote, mark, nodeLink } from "./widgets.js";

/** @param {{added: number, removed: number}} lines */
export const lineCounts = ({ added, removed }) =>
  h("span", { class: "counts" }, h("span", { class: "plus" }, `+${added.toLocaleString("en")}`), " ", h("span", { class: "minus" }, `−${removed.toLocaleString("en")}`));

/** Remembers which diffs are open, so that they are fetched before a redraw and nothing jumps. */
export class ChangedFiles {
  /** The path of each open diff, by its row's key. @type {Map<string, string>} */
  open = new Map();
  subject = "";

  /**
   * @param {Answers["changes"]} changes
   * @param {Params} source the run or the range that they are of
   */
  async draw(changes, source) {
    if (this.subject !== JSON.stringify(source)) this.open.clear();
    const subject = (this.subject = JSON.stringify(source));
    /** @param {string} path */
    const patchOf = (path) => get("patch", { ...source, path }).catch((error) => ({ text: "", note: messageOf(error) }));
    const patches = new Map(await Promise.all([...this.open].map(async ([key, path]) => /** @type {const} */ ([key, await patchOf(path)]))));

    /**
     * @param {ChangedFile} file
     * @param {string} node
     */
    const drawFile = (file, node) => {
      const key = `${subject} ${node} ${file.path}`;
      const others = file.shared.filter(({ id }) => id !== node);
      const symbols = file.symbols.items ?? [];
      const body = h("div");
      /** @param {Answers["patch"]} patch */
      const fill = ({ text, note }) => replace(body,
        h("div", { class: "line muted" }, !file.gone && [h("a", { href: href("code", { target: file.path }) }, "Code map"), editorLink(file.path)], note),
        Boolean(text) && diff(text));
      const patch = patches.get(key);
      if (patch) fill(patch);
      const row = h("details", { class: "changed", "data-key": key, open: Boolean(patch) },
        h("summary", { "data-key": `summary ${key}` },
          h("span", { class: "line" }, h("span", { class: "path" }, spelled(file.path)), file.how !== "edited" && mark(file.how), file.was && h("span", { class: "muted" }, `from ${spelled(file.was)}`),
            others.length > 0 && badge(`shared with ${others.map(({ name }) => name).join(", ")}`, "info", "copy"),
            !["added", "removed"].includes(file.how) && h("span", { class: "muted" }, symbols.join(", "), file.symbols.total > symbols.length && ` and ${file.symbols.total - symbols.length} more`)),
          lineCounts(file)),
        body);
      row.ontoggle = async () => {
        if (!row.open) return this.open.delete(key);
        this.open.set(key, file.path);
        if (!body.firstChild) fill(await patchOf(file.path));
      };
      return row;
    };

    /**
     * @param {Part<ChangedFile>} files
     * @param {string} node
     */
    const drawFiles = ({ items, total }, node) => [...(items ?? []).map((file) => drawFile(file, node)), cutNote(items?.length ?? 0, total, "file")];
    const why = changes.flow === "structure" ? "No node's scope names these, though the plan speaks for their part of the map." : "No node of this flow holds these.";
    return [
      ...(changes.nodes.items ?? []).map((node) => h("div", { class: "box group" },
        h("h4", { class: "line" }, node.gone ? node.name : nodeLink(node), h("span", { class: "muted" }, count(node.files.total, "file")), lineCounts(node)), drawFiles(node.files, node.id))),
      cutNote(changes.nodes.items?.length ?? 0, changes.nodes.total, "node"),
      changes.unmapped.total > 0 && h("div", { class: "box group unmapped" }, h("h4", { class: "line" }, "Unmapped", h("span", { class: "muted" }, why)), drawFiles(changes.unmapped, "")),
    ];
  }
}
