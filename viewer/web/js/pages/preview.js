// What a pack would send to an agent, with the reason for each item that is in or out.

/** @import {Answers, Page, Params} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { placeLink } from "../links.js";
import { go, href } from "../route.js";
import { recordAddress } from "../shelf.js";
import { count, messageOf, spelled } from "../text.js";
import { empty, notice, withCode } from "../widgets.js";
import { sentPage } from "./sent.js";

/**
 * Names an item of a pack, with a link if it has a page.
 * @param {{kind: string, name: string, title?: string}} item
 */
function itemName({ kind, name, title }) {
  const id = name.startsWith(`${kind}:`) && name.slice(kind.length + 1);
  const address = id && { node: href("map", { node: id, card: id }), rule: href("rules", { rule: id }), todo: recordAddress({ kind, id }), memory: recordAddress({ kind, id }) }[kind];
  if (address) return [h("a", { href: address, title: name }, spelled(title || id))];
  const isRest = /^\d+ more$/.test(name);
  return [isRest ? name : ["file", "test", "convention"].includes(kind) ? placeLink(name) : h("code", {}, spelled(name)), title && h("span", {}, spelled(title))];
}

/** @param {Answers["preview"]} preview */
function account({ text, tokens, items }) {
  /**
   * @param {string} title
   * @param {boolean} sent
   */
  function list(title, sent) {
    const own = items.filter((item) => item.in === sent);
    return own.length > 0 && h("section", { class: sent ? "in" : "out" }, h("h3", {}, title, h("span", { class: "tally" }, own.length)),
      h("ul", { class: "box events" }, own.map((item) =>
        h("li", { class: "event" }, h("span", { class: "kind" }, item.kind),
          h("div", {}, h("div", { class: "line" }, itemName(item)), h("div", { class: "muted" }, withCode(item.reason)))))));
  }
  return h("div", { class: "account" },
    h("div", {}, list("In the pack", true), list("Left out", false)),
    h("section", {}, h("h3", { class: "line" }, "What the agent would get", h("span", {}, `about ${count(tokens, "token")}`)), h("pre", { class: "box pack" }, spelled(text))));
}

/** @param {Params} ask */
const previewSheet = async ({ task, targets, limit, budget }) => [
  task || targets ? await get("preview", { task, targets, limit, budget }).then(account, (error) => notice("bad", messageOf(error)))
    : empty("See what an agent would get", withCode("Describe a task as you would to your agent. This shows the answer of the tool `context`, and why each thing is in or out. Nothing is sent or recorded.")),
];

/** @returns {Page} */
function packPage() {
  // The controls are made once, so that a change which arrives does not disturb typing.
  const task = h("textarea", { name: "task", "aria-label": "Task", placeholder: "A task or a bug report", maxlength: 6000, onkeydown });
  const controls = [
    task,
    h("input", { name: "targets", type: "text", "aria-label": "Targets", placeholder: "Paths, symbols or nodes, with commas", maxlength: 1000 }),
    h("input", { name: "limit", type: "number", "aria-label": "Most files", placeholder: "Files", min: 1, max: 100 }),
    h("input", { name: "budget", type: "number", "aria-label": "Most tokens", placeholder: "Tokens", min: 300, max: 8000 }),
  ];
  const form = h("form", { class: "bar ask", onsubmit }, controls, h("button", { class: "primary" }, "Preview"));
  const content = h("div", { class: "sheet broad" });
  let shown = "";

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    go("preview", Object.fromEntries(controls.map(({ name, value }) => [name, value.trim()])));
  }

  return {
    element: h("div", { class: "page" }, form, content),
    async show(params) {
      const children = await previewSheet(params);
      return () => {
        replace(content, children);
        if (shown === JSON.stringify(params)) return;
        shown = JSON.stringify(params);
        for (const control of controls) control.value = params[control.name] ?? "";
        content.scrollTop = 0;
      };
    },
  };
}

/** @returns {Page} */
export function previewPage() {
  const [pack, sent] = [packPage(), sentPage()];
  const tabs = h("nav", { class: "tabs", "aria-label": "Before and after" });
  return {
    element: h("div", { class: "page" }, h("div", { class: "bar subtabs" }, tabs), pack.element, sent.element),
    async show(params, project) {
      const page = params.view === "sent" ? sent : pack;
      const draw = await page.show(params, project);
      return () => {
        replace(tabs,
          h("a", { href: href("preview"), "aria-current": page === pack ? "page" : null }, "What a pack would send"),
          h("a", { href: href("preview", { view: "sent" }), "aria-current": page === sent ? "page" : null }, "What was sent"));
        for (const one of [pack, sent]) one.element.hidden = one !== page;
        draw();
      };
    },
  };
}
