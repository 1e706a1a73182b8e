// The board: a column of todos for each status.

/** @import {Answers, Page, Params, TodoCard} from "../types.js" */
import { get, post } from "../api.js";
import { h, replace } from "../dom.js";
import { chooser, filterChip, finder } from "../filters.js";
import { icon } from "../icons.js";
import { Outcome } from "../outcome.js";
import { RecordPanel } from "../panel/record.js";
import { editTodo, todoBadges, todoPanel } from "../panel/todo.js";
import { href } from "../route.js";
import { faults } from "../shelf.js";
import { dotted, labelOf, messageOf, spelled } from "../text.js";
import { badge, empty, notice, withCode } from "../widgets.js";
import { trashList } from "./trash.js";

/** The statuses of each view. @type {Record<string, string[]>} */
const views = { "": ["idea", "ready", "in-progress", "done"], aside: ["rejected", "archived"] };

/** @returns {Page} */
export function todosPage() {
  const [words, kind, workstream, view] = [finder("Find a todo"), chooser("kind", "Kind"), chooser("workstream", "Workstream"), chooser("view", "View")];
  const rest = h("span", { class: "line" });
  const content = h("div", { class: "board-area" });
  const panel = new RecordPanel("todo");
  const outcome = new Outcome();
  /** The card in the hand. @type {TodoCard | undefined} */
  let dragged;
  /** A card that is drawn again while it is dragged would never hear of the drag's end. */
  let dropped = Promise.resolve();

  /**
   * @param {TodoCard} todo
   * @param {DragEvent} event
   */
  function lift(todo, { target }) {
    dragged = todo;
    dropped = new Promise((resolve) => target?.addEventListener("dragend", () => resolve((dragged = undefined)), { once: true }));
  }

  /** @param {string} status */
  function dropTarget(status) {
    /** @param {DragEvent & {currentTarget: HTMLElement}} event */
    const hover = (event) => {
      const welcome = Boolean(dragged && dragged.status !== status);
      event.currentTarget.classList.toggle("target", welcome && event.type.match(/enter|over/) !== null);
      if (welcome) event.preventDefault();
      if (welcome && event.type === "drop") outcome.of(post("save-todo", { id: dragged?.id }, { status }));
    };
    return { ondragenter: hover, ondragover: hover, ondragleave: hover, ondrop: hover };
  }

  /**
   * @param {Answers["todos"]} board
   * @param {Params} params
   * @param {boolean} paired
   */
  function columns(board, params, paired) {
    /** @param {TodoCard} todo */
    const card = (todo) =>
      h("a", {
        class: "box todo", href: href("todos", { ...params, todo: todo.id }), "data-key": todo.id, "data-record": todo.id, "aria-current": todo.id === params.todo ? "true" : null,
        draggable: String(paired), ondragstart: (event) => lift(todo, event),
      },
      h("b", { class: "task" }, spelled(todo.title)),
      h("span", { class: "line" }, todo.id === board.next && badge("next", "good", "play"), todoBadges(todo)),
      h("span", { class: "muted" }, dotted(todo.nodes.map(({ name }) => name).join(", "), todo.workstream)));
    return h("div", { class: "board", "data-key": "board" }, (views[params.view ?? ""] ?? views[""]).map((status) => {
      const { total, items } = board.columns[status];
      const cards = items ?? [];
      return h("section", { class: "column", "data-status": status, ...dropTarget(status) },
        h("h3", {}, labelOf(status), h("span", { class: "tally" }, total.toLocaleString("en"))),
        h("ul", { class: "list", "data-key": `column ${status}` }, cards.map((todo) => h("li", {}, card(todo))),
          total > cards.length && h("li", { class: "muted" }, `${cards.length} of ${total.toLocaleString("en")} shown. Narrow the board to see others.`)));
    }));
  }

  return {
    element: h("div", { class: "page" },
      h("div", { class: "bar filters wide" }, view.element, kind.element, workstream.element, words.element, rest), outcome.element, h("div", { class: "split" }, content, panel.element)),
    async show(params, { paired }) {
      const { todo: id, view: shown, ...filters } = params;
      const [board, detail, trash] = await Promise.all([
        get("todos", filters),
        id ? get("todo", { id }).then((todo) => todoPanel(todo, outcome), (error) => [h("h2", {}, "No such todo"), notice("warn", messageOf(error))]) : undefined,
        shown === "trash" && trashList("todos", paired, outcome),
      ]);
      await dropped;
      return () => {
        const aside = views.aside.reduce((sum, status) => sum + board.columns[status].total, 0);
        view.draw([["", "Board"], ["aside", `Rejected and archived (${aside})`], ["trash", "Trash"]], params);
        kind.draw([["", "Tasks and bugs"], ["task", "Tasks"], ["bug", "Bugs"]], params);
        workstream.draw([["", "Any workstream"], ...board.workstreams.map((name) => [name, name])], params);
        words.draw(params);
        replace(rest, filterChip("node", params.node),
          paired && h("button", { class: "primary", "data-key": "new", onclick: () => editTodo(undefined, params) }, icon("plus"), "New todo"));
        replace(content, faults(board), trash || (board.total ? columns(board, params, paired)
          : empty("No todos yet", withCode("Add one with `corbel todo add`, or ask your agent to. The prompt `discuss` shapes an idea into one."))));
        if (id && id !== panel.shown) outcome.clear();
        panel.draw(id, detail);
      };
    },
  };
}
