// The dialog that Ctrl+K opens.

/** @import {Hit} from "./types.js" */
import { get } from "./api.js";
import { h, released, replace } from "./dom.js";
import { icon } from "./icons.js";
import { href } from "./route.js";
import { messageOf } from "./text.js";

/** @type {Record<string, (id: string) => string>} */
const destinations = {
  node: (node) => href("map", { node }),
  flow: (flow) => href("map", { flow }),
  note: (node) => href("map", { node, card: node }),
  rule: (rule) => href("rules", { rule }),
  todo: (todo) => href("todos", { todo }),
  memory: (memory) => href("memory", { memory }),
  file: (target) => href("code", { target }),
  symbol: (target) => href("code", { target }),
};

export function searchDialog() {
  /** @type {Hit[]} */
  let hits = [];
  let chosen = 0;
  let searching = Promise.resolve();
  const list = h("div", { id: "hits", role: "listbox", "aria-label": "Results" });
  const status = h("p", { class: "muted", role: "status" });
  const input = h("input", {
    type: "text", role: "combobox", "aria-label": "Search", "aria-controls": "hits", "aria-expanded": true, maxlength: 200,
    placeholder: "Search nodes, rules, notes, files, symbols, todos and memory", autocomplete: "off", spellcheck: "false",
    oninput: () => (searching = find()), onkeydown,
  });
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "search", "aria-label": "Search", onclick: (event) => event.target === dialog && dialog.close() },
    h("div", { class: "field" }, icon("search"), input), list, status);

  /** @param {Hit | undefined} hit */
  function visit(hit) {
    if (!hit) return;
    dialog.close();
    document.querySelector("main")?.focus();
    location.hash = destinations[hit.kind](hit.id);
  }

  function draw() {
    replace(list, hits.map((hit, i) =>
      h("div", { id: `hit${i}`, role: "option", "aria-selected": i === chosen, onclick: () => visit(hit) },
        h("span", { class: "kind" }, hit.kind), h("b", {}, hit.name), h("span", { class: "muted" }, hit.detail))));
    input.setAttribute("aria-activedescendant", hits.length ? `hit${chosen}` : "");
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  async function find() {
    const q = input.value;
    list.ariaBusy = "true";
    const found = await get("search", { q }).catch(messageOf);
    await released();
    if (q !== input.value) return;
    list.ariaBusy = "false";
    [hits, chosen] = [typeof found === "string" ? [] : found, 0];
    status.textContent = typeof found === "string" ? found : q.trim() && !hits.length ? `Nothing is named “${q}”.` : "";
    draw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") searching.then(() => visit(hits[chosen]));
    else if (step && hits.length) chosen = (chosen + step + hits.length) % hits.length;
    else return;
    event.preventDefault();
    draw();
  }

  function open() {
    dialog.showModal();
    input.select();
  }

  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    open();
  });
  return { dialog, open };
}
