// All that waits for a person.

/** @import {Page, Thread} from "../types.js" */
import { get, post, refresh } from "../api.js";
import { h, mount, replace } from "../dom.js";
import { icon } from "../icons.js";
import { href } from "../route.js";
import { count, messageOf, when } from "../text.js";
import { badge, empty, notice, section, thread, unpaired } from "../widgets.js";
import { commentBox, requestPage } from "./request.js";

/** @returns {Page} */
export function inboxPage() {
  const request = requestPage();
  const list = h("div", { class: "sheet" });
  const element = h("div", { class: "page" });
  /** What has been typed, by the id of its question. @type {Map<string, string>} */
  const answers = new Map();

  /** @param {Thread} question */
  function answerForm({ id, node }) {
    const status = h("div");
    const box = commentBox(`Answer on ${node.name}`, answers.get(id) ?? "", (text) => answers.set(id, text));
    box.dataset.key = `answer ${id}`;
    const button = h("button", { class: "primary", "data-key": `send ${id}` }, "Answer");
    button.onclick = async () => {
      box.focus();
      button.disabled = true;
      try {
        await post("answer", { id }, { text: box.value });
        answers.delete(id);
        refresh();
      } catch (error) {
        button.disabled = false;
        replace(status, notice("bad", messageOf(error)));
      }
    };
    return [h("div", { class: "reply" }, box, button), status];
  }

  return {
    element,
    async show(params, project) {
      if (params.request) {
        const draw = await request.show(params, project);
        return () => (mount(element, request.element), draw());
      }
      const { requests, questions } = await get("inbox");
      /** @param {boolean} answered */
      const asked = (answered) => questions.filter((question) => question.answered === answered).map((question) =>
        h("div", { class: "box" }, h("a", { href: href("map", { node: question.node.id, card: question.node.id }) }, question.node.name), thread(question), project.paired && !answered && answerForm(question)));
      return () => {
        mount(element, list);
        replace(list,
          !project.paired && unpaired(),
          !requests.length && !questions.length && empty("Nothing waits for you", "An agent's proposals and questions appear here, and the tab's title counts them."),
          section("Requests", requests.map((r) =>
            h("a", { class: "box entry", href: href("inbox", { request: r.id }) },
              h("span", {}, h("b", {}, r.title), h("br"), h("span", { class: "muted" }, `${r.kind} · ${count(r.items, "item")} · ${when(r.created)}`)),
              r.destructive && badge("destructive", "bad", "warning"), icon("next")))),
          section("Questions", asked(false)),
          section("Answered, and not yet resolved", asked(true)));
      };
    },
  };
}
