// One memory, and the form that changes it.

/** @import {Answers, MemoryRow, Params} from "../types.js" */
/** @import {Outcome} from "../outcome.js" */
import { ask, get, post } from "../api.js";
import { h } from "../dom.js";
import { openForm } from "../form.js";
import { icon } from "../icons.js";
import { placeLink } from "../links.js";
import { trashed } from "../pages/trash.js";
import { adjust, href } from "../route.js";
import { attachments, choicesOf, isHidden, mentionEntry, nodeChoices, storageFacts, visibilityBadge, visibilityField, workstreamLinks } from "../shelf.js";
import { labelOf, sessionName, spelled, when } from "../text.js";
import { badge, fact, nodeLink, prose, runLink, section, withCode } from "../widgets.js";

export const kinds = choicesOf(["gotcha", "command", "term", "known-issue", "doc"]);

/** @type {Record<string, string>} */
export const origins = { person: "by a person", agent: "by an agent", import: "imported" };

/** @param {MemoryRow} memory */
export const memoryBadges = (memory) => [
  memory.status === "stale" && badge("stale", "warn", "warning"),
  memory.status === "archived" && badge("archived"),
  visibilityBadge(memory),
  memory.place === "local" && badge("local"),
  badge(memory.kind.replace("-", " "), memory.kind === "known-issue" ? "bad" : "info"),
];

/**
 * @param {Answers["memory"] | undefined} memory is undefined for a new one, which then fits the list's filters
 * @param {Params} [filters]
 */
export async function editMemory(memory, { kind = "gotcha", workstream } = {}) {
  const [all, nodes] = await Promise.all([get("memories"), nodeChoices()]);
  const values = memory?.form ?? { kind, workstream, place: "shared", visibility: "ai-eligible" };
  openForm({
    title: memory ? "Edit the memory" : "New memory",
    values,
    fields: [
      { name: "title", label: "Title", wide: true, required: Boolean(values.title) },
      { name: "text", label: "Text", long: true, required: !memory || Boolean(values.text), hint: "Markdown. A new text also confirms that the memory holds for the code as it is now." },
      { name: "kind", label: "Kind", choices: kinds },
      { name: "place", label: "Stored", choices: [["shared", "Shared, by git"], ["local", "In this clone"]] },
      { name: "workstream", label: "Workstream", suggestions: all.workstreams.map((name) => [name, name]) },
      { name: "scope", label: "Scope", list: true, suggestions: nodes.map(([id, name]) => [`node:${id}`, name]),
        hint: `Files, symbols, folders, globs or nodes, with Enter after each. With none, it is about ${memory ? "" : "the code that its text names, or else "}the whole project.` },
      { name: "tests", label: "Tests", list: true, hint: "For a known issue: the tests that guard it, as PATH or PATH:NAME." },
      visibilityField,
    ],
    latest: memory && (() => ask("memory", { id: memory.id }).then(({ form = {}, revision }) => ({ values: form, revision }))),
    save: async (changes, revision) => adjust({ memory: (await post("save-memory", { id: memory?.id, revision }, changes)).id }),
  });
}

/**
 * @param {Answers["memory"]} memory
 * @param {Outcome} outcome
 */
function actions(memory, outcome) {
  const { id, revision, status } = memory;
  /**
   * @param {string} key stays the same for a button and its opposite
   * @param {string} label
   * @param {object} change
   */
  const button = (key, label, change) => h("button", { "data-key": key, onclick: () => outcome.of(post("save-memory", { id, revision }, change)) }, label);
  return h("div", { class: "actions" },
    h("button", { "data-key": "edit", onclick: () => editMemory(memory) }, icon("pencil"), "Edit"),
    status === "stale" && button("confirm", "Still true", { status: "active" }),
    !isHidden(memory) && status !== "archived" && (memory.visibility === "ai-pinned" ? button("pin", "Unpin", { visibility: "ai-eligible" }) : button("pin", "Pin", { visibility: "ai-pinned" })),
    memory.place === "local" && button("share", "Share", { place: "shared" }),
    status === "archived" ? button("archive", "Use again", { status: "active" }) : button("archive", "Archive", { status: "archived" }),
    h("button", { class: "quiet", "data-key": "delete", onclick: () => outcome.of(post("delete-memory", { id, revision }, {}), () => (adjust({ memory: undefined }), trashed("memory", id, outcome))) }, "Delete"));
}

/**
 * @param {string} name as in a memory's scope
 * @param {Answers["memory"]} memory
 */
function scopeLink(name, { nodes }) {
  const node = nodes.find(({ id }) => name === `node:${id}`);
  if (node) return nodeLink(node);
  if (name.startsWith("flow:")) return h("a", { href: href("map", { flow: name.slice("flow:".length) }) }, name);
  return /^node:|[*?{]|\/$/.test(name) ? h("code", {}, name) : placeLink(name);
}

/** @param {string} source */
function sourceLink(source) {
  const [, kind, id] = source.match(/^(run|session):(.+)/) ?? [];
  if (!kind) return h("code", {}, source);
  return kind === "run" ? runLink(id) : h("a", { href: href("sessions", { session: id }) }, sessionName(id));
}

/**
 * @param {Answers["memory"]} memory
 * @param {Outcome} outcome
 */
export const memoryPanel = (memory, outcome) => [
  h("h2", {}, withCode(spelled(memory.title ?? labelOf(memory.kind)))),
  h("p", { class: "line" }, memoryBadges(memory)),
  memory.form && actions(memory, outcome),
  memory.stale && h("div", { class: "notice warn" }, h("b", {}, "It may no longer hold"), memory.stale.map((change) => h("p", {}, change))),
  prose(memory.text),
  attachments("memory", memory, outcome),
  section("Scope", memory.scope?.map((name) => scopeLink(name, memory))),
  section("Tests that guard it", memory.tests.map((test) => placeLink(test.replace(/:.*/s, ""), undefined, test))),
  section("Much like it", memory.similar.map(mentionEntry)),
  h("dl", { class: "facts" },
    fact("Scope", !memory.scope && "the whole project"),
    fact("Workstream", memory.workstream && workstreamLinks(memory.workstream)),
    fact("Written", [origins[memory.origin], memory.source && sourceLink(memory.source)]),
    fact("Created", memory.created && when(memory.created)),
    fact("Changed", memory.changed && memory.changed !== memory.created && when(memory.changed)),
    ...storageFacts(memory)),
];
