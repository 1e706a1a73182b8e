// The todos or the memories that were deleted.

/** @import {Outcome} from "../outcome.js" */
import { get, post } from "../api.js";
import { h } from "../dom.js";
import { adjust } from "../route.js";
import { spelled, when } from "../text.js";
import { badge, empty, partSection } from "../widgets.js";

/**
 * @param {"todos" | "memory"} folder
 * @param {string} id
 * @param {Outcome} outcome
 */
const restore = (folder, id, outcome) => outcome.of(post("restore", { folder, id }, {}), () => void adjust({ view: undefined, [folder === "todos" ? "todo" : "memory"]: id }));

/**
 * What is said after a deletion.
 * @param {"todos" | "memory"} folder
 * @param {string} id
 * @param {Outcome} outcome
 */
export const trashed = (folder, id, outcome) =>
  h("p", { class: "notice info line", role: "status" }, "Moved to the trash.", h("button", { onclick: () => restore(folder, id, outcome) }, "Restore"));

/**
 * @param {"todos" | "memory"} folder
 * @param {boolean} paired
 * @param {Outcome} outcome
 */
export async function trashList(folder, paired, outcome) {
  const all = await get("trash", { folder });
  return h("div", { class: "trash" }, partSection("Trash", all, ({ id, title, at, hidden }) =>
    h("div", { class: "box line" }, h("span", {}, h("b", { class: "task" }, spelled(title)), h("span", { class: "muted" }, `${id} · deleted ${when(at)}`)),
      hidden && badge("hidden", "warn", "lock"), paired && h("button", { "data-key": `restore ${id}`, onclick: () => restore(folder, id, outcome) }, "Restore")))
    ?? empty("The trash is empty", "What is deleted can be restored from here."));
}
