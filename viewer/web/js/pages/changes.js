// The files that differ, by node or by feature.

/** @import {Page} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { ChangedFiles, lineCounts } from "../files.js";
import { offer } from "../filters.js";
import { adjust, href } from "../route.js";
import { count, messageOf } from "../text.js";
import { empty, notice } from "../widgets.js";

/**
 * The branches that the one which is checked out may have left from.
 * @param {string[]} refs
 * @param {string} branch
 */
export const trunksAmong = (refs, branch) => ["main", "master", "trunk"].filter((name) => refs.includes(name) && name !== branch);

/** @returns {Page} */
export function changesPage() {
  const files = new ChangedFiles();
  const [ranges, flows] = ["range", "flow"].map((name) => h("select", { onchange: (event) => adjust({ [name]: event.target.value }) }));
  const total = h("span", { class: "line" });
  const list = h("div", { class: "sheet" });

  return {
    element: h("div", { class: "page" }, h("div", { class: "bar filters" }, h("label", {}, "Show", ranges), h("label", {}, "by", flows), total), list),
    async show({ range = "", flow }, project) {
      const [refs, changes] = await Promise.all([get("refs"), get("changes", { range, flow }).catch(messageOf)]);
      const groups = typeof changes === "string" ? notice("bad", changes) : await files.draw(changes, { range });
      const known = typeof changes === "string" ? null : changes;
      const trunks = trunksAmong(refs, project.branch);
      const options = new Map([[range, range], ["", "Uncommitted changes"], ...trunks.map((name) => /** @type {const} */ ([`${name}...WORKTREE`, `All since ${name}`]))]);
      return () => {
        offer(ranges, [...options].sort(), range);
        offer(flows, project.flows.map(({ id, name }) => [id, name]), known?.flow ?? flow ?? "");
        replace(total, known && known.files > 0 && [count(known.files, "file"), lineCounts(known), h("a", { href: href("compare", { range: range || "HEAD...WORKTREE" }) }, "Compare the graphs")]);
        replace(list, groups, known?.files === 0 && empty("No file differs", "Changed files appear here as they are saved. Changes to the plan are under ", h("a", { href: href("compare") }, "Compare"), "."));
      };
    },
  };
}
