// What the pages share that show one level in another form than the canvas.

/** @import {Child} from "../dom.js" */
/** @import {Level, Page} from "../types.js" */
/** @import {Selection} from "../canvas/draw.js" */
import { getLevel } from "../api.js";
import { h, replace } from "../dom.js";
import { Inspector } from "../panel/inspector.js";
import { href } from "../route.js";
import { breadcrumbs, flowSwitcher } from "../widgets.js";

/**
 * @param {string} page
 * @param {(level: Level, select: (selection: Selection) => string, selection: Selection) => Child[]} draw `select` gives the address of a selection
 * @returns {Page}
 */
export function levelPage(page, draw) {
  const inspector = new Inspector();
  const [where, content] = [h("div", { class: "where" }), h("div", { class: `sheet ${page}`, tabindex: -1 })];
  /** @param {string} address */
  const linksTo = (address) => [...content.querySelectorAll("a")].filter((link) => link.hash === address);
  let opener = { address: "", nth: 0 };
  let [shownLevel, shownSelection] = ["", ""];
  return {
    element: h("div", { class: "page" }, h("div", { class: "bar" }, where), h("div", { class: "split" }, content, inspector.element)),
    async show(params, project) {
      const level = await getLevel({ flow: params.flow, node: params.node });
      return () => {
        const [here, selection] = [{ flow: level.flow, node: level.id }, { card: params.card, to: params.to }];
        const active = document.activeElement;
        if (active instanceof HTMLAnchorElement && content.contains(active)) opener = { address: active.hash, nth: linksTo(active.hash).indexOf(active) };
        replace(where, flowSwitcher(page, project.flows, level.flow), breadcrumbs(level.trail, (node) => href(page, { flow: level.flow, node })));
        replace(content, ...draw(level, (chosen) => href(page, { ...here, ...chosen }), selection));
        inspector.show(level, selection);
        // The focus follows a selection into the panel, and returns to where it was made.
        const [nowLevel, nowSelection] = [`${level.flow} ${level.id}`, selection.card ? `${selection.card} ${selection.to}` : ""];
        if (nowSelection && nowSelection !== shownSelection) inspector.element.focus();
        else if (shownLevel && nowLevel !== shownLevel) content.focus();
        else if (!nowSelection && shownSelection) (linksTo(opener.address)[opener.nth] ?? content).focus();
        [shownLevel, shownSelection] = [nowLevel, nowSelection];
      };
    },
  };
}
