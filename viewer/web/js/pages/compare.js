// The graph of two revisions, one change at a time.

/** @import {Page, Step} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { icon } from "../icons.js";
import { go } from "../route.js";
import { messageOf } from "../text.js";
import { mark, notice } from "../widgets.js";
import { trunksAmong } from "./changes.js";
import { stepsView, stepTo } from "./steps.js";

const workingTree = "WORKTREE";

/**
 * @param {Step} step
 * @param {number} i
 * @param {number} chosen
 */
function drawStep(step, i, chosen) {
  /** @param {unknown} value */
  const shown = (value) => (value === undefined ? "none" : typeof value === "string" ? value : JSON.stringify(value));
  return h("li", { class: "item", "aria-current": i === chosen ? "step" : null },
    h("button", { class: "summary", "data-key": `step ${i}`, onclick: () => stepTo(i) }, mark(step.how === "edited" ? "changed" : step.how), h("span", {}, h("span", { class: "muted" }, `${step.what} `), step.name)),
    i === chosen && [
      step.detail && h("p", { class: "muted" }, step.detail),
      step.keys && h("dl", { class: "facts" }, step.keys.map(({ key, was, now }) =>
        [h("dt", {}, key), h("dd", {}, was === undefined && now === undefined ? "changed" : was === undefined ? shown(now) : [h("del", {}, shown(was)), shown(now)])])),
    ]);
}

/** @returns {Page} */
export function comparePage() {
  const view = stepsView();
  const names = h("datalist", { id: "refs" });
  const [base, head] = ["From", "To"].map(() => h("input", { type: "text", list: "refs", required: true, autocomplete: "off", spellcheck: "false" }));
  const form = h("form", { class: "range", onsubmit: (event) => (event.preventDefault(), go("compare", { range: `${base.value.trim()}...${head.value.trim()}` })) },
    h("label", {}, "From", base), h("label", {}, "To", head), h("button", {}, "Compare"), names);
  const [list, footer] = [h("div", { class: "scroll" }), h("div", { class: "footer" })];
  view.list.append(form, list, footer);
  let shownRange = "";
  return {
    element: h("div", { class: "page" }, view.element),
    async show(params, project) {
      const refs = await get("refs");
      const trunk = trunksAmong(refs, project.branch)[0] ?? "HEAD";
      const range = params.range ?? `${trunk}...${workingTree}`;
      const steps = await get("compare", { range }).catch(messageOf);
      const items = typeof steps === "string" ? [] : (steps.items ?? []);
      const chosen = Math.max(0, Math.min(items.length, Number(params.step) || 1) - 1);
      const drawCanvas = await view.show(typeof steps === "string" ? {} : { range }, params, items[chosen]?.focus);
      return () => {
        if (range !== shownRange) [base.value, head.value = workingTree] = range.split(/\.\.\.?/);
        shownRange = range;
        replace(names, [workingTree, "HEAD", ...refs].map((value) => h("option", { value })));
        replace(list,
          typeof steps === "string" ? notice("bad", steps) : !items.length && h("p", { class: "muted" }, "The graph is the same at both ends. Choose two branches, tags or commits; they are compared from their merge base."),
          h("ol", { class: "items" }, items.map((step, i) => drawStep(step, i, chosen))));
        footer.hidden = !items.length;
        replace(footer, h("div", { class: "actions stepper" },
          h("button", { "data-key": "previous", onclick: () => stepTo((chosen + items.length - 1) % items.length) }, icon("back"), "Previous"),
          h("span", { role: "status" }, `${chosen + 1} of ${items.length}`, typeof steps !== "string" && steps.total > items.length && `, the first of ${steps.total}`),
          h("button", { "data-key": "next", onclick: () => stepTo((chosen + 1) % items.length) }, "Next", icon("next"))));
        view.reveal(`${range} ${chosen}`);
        drawCanvas();
      };
    },
  };
}
