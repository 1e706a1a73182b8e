// One todo, and the form that changes it.

/** @import {Answers, Params, TodoCard} from "../types.js" */
/** @import {Values} from "../form.js" */
/** @import {Outcome} from "../outcome.js" */
import { ask, get, post } from "../api.js";
import { h } from "../dom.js";
import { openForm } from "../form.js";
import { icon } from "../icons.js";
import { runRow } from "../pages/run.js";
import { trashed } from "../pages/trash.js";
import { adjust, href } from "../route.js";
import { attachments, choicesOf, isHidden, mentionEntry, nodeChoices, statusBadge, storageFacts, visibilityBadge, visibilityField, workstreamLinks } from "../shelf.js";
import { sessionName, spelled, when } from "../text.js";
import { badge, fact, nodeLink, notice, partSection, prose, section } from "../widgets.js";
import { copyButtons } from "./prompts.js";

const statuses = choicesOf(["idea", "ready", "in-progress", "done", "rejected", "archived"]);

/** @param {NonNullable<TodoCard["claim"]>} claim */
const holderOf = ({ holder, session }) => (holder === session ? sessionName(holder) : spelled(holder));

/** @param {TodoCard} todo */
export function todoBadges(todo) {
  const { kind, priority, blocked, claim } = todo;
  return [
    kind === "bug" && badge("bug", "bad", "bug"),
    priority !== "normal" && badge(priority, { urgent: "bad", high: "warn" }[priority], priority === "low" ? undefined : "warning"),
    blocked && badge("blocked", "warn", "stop"),
    claim && (claim.finished ? badge("closed elsewhere", "good", "check") : claim.abandoned ? badge("abandoned", "warn", "clock") : badge(holderOf(claim), "info", "chat")),
    visibilityBadge(todo),
  ];
}

/**
 * Gives a form's changes as the server takes them: a list by what is added and taken off, so that another's change to it holds too.
 * @param {Values} changes
 * @param {Values} was
 */
const asChanges = (changes, was) => Object.fromEntries(Object.entries(changes).map(([name, value]) => {
  if (!Array.isArray(value)) return [name, value?.trim() ? value : "none"];
  const old = [was[name] ?? []].flat();
  return [name, [...old.filter((item) => !value.includes(item)).map((item) => `-${item}`), ...value.filter((item) => !old.includes(item))]];
}));

/**
 * @param {Answers["todo"] | undefined} todo is undefined for a new one, which then fits the board's filters
 * @param {Params} [filters]
 */
export async function editTodo(todo, { kind = "task", workstream, node } = {}) {
  const [board, nodes] = await Promise.all([get("todos"), nodeChoices()]);
  const open = ["in-progress", "ready", "idea"].flatMap((status) => board.columns[status].items ?? []);
  const blockers = new Map([...(todo?.blockers ?? []), ...open].filter(({ id }) => id !== todo?.id).map(({ id, title }) => [id, title]));
  const values = todo?.form ?? { kind, status: "ready", priority: "normal", visibility: "ai-eligible", workstream, nodes: node };
  openForm({
    title: todo ? "Edit the todo" : "New todo",
    values,
    fields: [
      { name: "title", label: "Title", wide: true, required: true },
      { name: "text", label: "Description", long: true },
      { name: "plan", label: "Plan", long: true, hint: "Both take Markdown. A run for this todo follows the plan." },
      { name: "kind", label: "Kind", choices: choicesOf(["task", "bug"]) },
      { name: "status", label: "Status", choices: statuses },
      { name: "priority", label: "Priority", choices: choicesOf(["urgent", "high", "normal", "low"]) },
      { name: "workstream", label: "Workstream", suggestions: board.workstreams.map((name) => [name, name]) },
      { name: "nodes", label: "Nodes", list: true, suggestions: nodes },
      { name: "blockers", label: "Waits for", list: true, suggestions: [...blockers] },
      visibilityField,
    ],
    latest: todo && (() => ask("todo", { id: todo.id }).then(({ form = {}, revision }) => ({ values: form, revision }))),
    save: async (changes, revision) => adjust({ todo: (await post("save-todo", { id: todo?.id, revision }, asChanges(changes, todo ? values : {}))).id }),
  });
}

/**
 * @param {Answers["todo"]} todo
 * @param {Outcome} outcome
 */
function actions(todo, outcome) {
  const { id } = todo;
  return h("div", { class: "actions" },
    h("select", { "aria-label": "Status", "data-key": "status", onchange: (event) => outcome.of(post("save-todo", { id }, { status: event.target.value })) },
      statuses.map(([value, label]) => h("option", { value, selected: value === todo.status }, label))),
    h("button", { "data-key": "edit", onclick: () => editTodo(todo) }, icon("pencil"), "Edit"),
    todo.claim && h("button", { "data-key": "release", onclick: () => outcome.of(post("release-todo", { id }, {})) }, "Release"),
    h("button", { class: "quiet", "data-key": "delete", onclick: () => outcome.of(post("delete-todo", { id }, {}), () => (adjust({ todo: undefined }), trashed("todos", id, outcome))) }, "Delete"));
}

/**
 * @param {Answers["todo"]} todo
 * @param {Outcome} outcome
 */
export function todoPanel(todo, outcome) {
  const { id, claim, workstream, status } = todo;
  // They name the todo only by id, so that none of its text becomes an instruction.
  const discuss = `Discuss todo:${id} with me. Read it with corbel's inspect tool, ask what is unclear, and save its description and plan with corbel's todo tool. Write no code.`;
  const start = `Start todo:${id} with corbel's todo tool, follow the run that it opens, and finish with corbel's verify tool.`;
  return [
    h("h2", {}, spelled(todo.title)),
    h("p", { class: "line" }, !todo.form && statusBadge(status), todoBadges(todo)),
    todo.form && actions(todo, outcome),
    claim?.abandoned && notice("warn", `${claim.finished ? "It needs no more work" : "Its claim can be released"}: ${claim.abandoned}.`),
    todo.text.length > 0 && prose(todo.text),
    !isHidden(todo) && !claim && ["idea", "ready"].includes(status) && copyButtons(status === "ready" && !todo.blocked ? { Discuss: discuss, Start: start } : { Discuss: discuss }),
    todo.plan.length > 0 && h("section", {}, h("h3", {}, "Plan"), prose(todo.plan)),
    section("Waits for", [...todo.blockers.map(mentionEntry), ...(todo.absent ? [h("span", { class: "muted" }, "Something that is not in this checkout")] : [])]),
    partSection("Holds up", todo.waiting, mentionEntry),
    attachments("todo", todo, outcome),
    partSection("Runs", todo.runs, runRow),
    h("dl", { class: "facts" },
      fact("Claimed by", claim && [claim.session ? h("a", { href: href("timeline", { session: claim.session }) }, holderOf(claim)) : holderOf(claim), h("span", { class: "muted" }, when(claim.seen))]),
      fact("Worktree", claim?.worktree),
      fact("Nodes", todo.nodes.length > 0 && todo.nodes.map(nodeLink)),
      fact("Workstream", workstream && workstreamLinks(workstream)),
      fact("Created", todo.created && when(todo.created)),
      ...storageFacts(todo)),
  ];
}
