// What has been learnt about the project. The stale come first, as they need a person.

/** @import {MemoryRow, Page, Params} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { chooser, finder } from "../filters.js";
import { icon } from "../icons.js";
import { Outcome } from "../outcome.js";
import { editMemory, kinds, memoryBadges, memoryPanel, origins } from "../panel/memory.js";
import { RecordPanel } from "../panel/record.js";
import { href } from "../route.js";
import { faults } from "../shelf.js";
import { dotted, labelOf, messageOf, spelled, when } from "../text.js";
import { empty, notice, partSection, withCode } from "../widgets.js";
import { trashList } from "./trash.js";

/**
 * @param {MemoryRow} memory
 * @param {Params} params
 */
const row = (memory, params) =>
  h("a", { class: "box entry", href: href("memory", { ...params, memory: memory.id }), "data-key": memory.id, "data-record": memory.id, "aria-current": memory.id === params.memory ? "true" : null },
    h("span", {}, h("b", { class: "task" }, withCode(spelled(memory.headline))),
      h("span", { class: "muted task" }, memory.stale?.join("; ") ?? dotted(memory.scope?.join(", ") ?? "the whole project", origins[memory.origin], memory.changed && when(memory.changed)))),
    memoryBadges(memory));

/** @returns {Page} */
export function memoryPage() {
  const [words, kind, workstream, view] = [finder("Find a memory"), chooser("kind", "Kind"), chooser("workstream", "Workstream"), chooser("view", "View")];
  const rest = h("span", { class: "line" });
  const list = h("div", { class: "sheet memories" });
  const panel = new RecordPanel("memory");
  const outcome = new Outcome();
  return {
    element: h("div", { class: "page" },
      h("div", { class: "bar filters wide" }, view.element, kind.element, workstream.element, words.element, rest), outcome.element, h("div", { class: "split" }, list, panel.element)),
    async show(params, { paired }) {
      const { memory: id, view: shown, ...filters } = params;
      const [all, detail, trash] = await Promise.all([
        get("memories", filters),
        id ? get("memory", { id }).then((memory) => memoryPanel(memory, outcome), (error) => [h("h2", {}, "No such memory"), notice("warn", messageOf(error))]) : undefined,
        shown === "trash" && trashList("memory", paired, outcome),
      ]);
      const groups = (shown === "archived" ? ["archived"] : ["stale", "pinned", "active"]).filter((name) => all.groups[name]);
      return () => {
        view.draw([["", "In use"], ["archived", `Archived (${all.groups.archived?.total ?? 0})`], ["trash", "Trash"]], params);
        kind.draw([["", "Any kind"], ...kinds], params);
        workstream.draw([["", "Any workstream"], ...all.workstreams.map((name) => [name, name])], params);
        words.draw(params);
        replace(rest, paired && h("button", { class: "primary", "data-key": "new", onclick: () => editMemory(undefined, params) }, icon("plus"), "New memory"));
        replace(list, faults(all), trash || [
          groups.map((name) => partSection(labelOf(name), all.groups[name], (memory) => row(memory, params))),
          !groups.length && (all.total ? empty("No memory matches", h("a", { href: href("memory") }, "Show all that are in use"))
            : empty("Nothing is remembered yet", withCode("Gotchas, commands, terms, known issues and docs appear here once you or an agent saves one, as with `corbel memory add`."))),
        ]);
        if (id && id !== panel.shown) outcome.clear();
        panel.draw(id, detail);
      };
    },
  };
}
