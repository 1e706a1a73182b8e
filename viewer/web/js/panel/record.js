/** @import {Child} from "../dom.js" */
import { h, isFreeEscape, replace } from "../dom.js";
import { adjust } from "../route.js";
import { labelOf } from "../text.js";
import { iconButton } from "../widgets.js";

/** The panel beside a list, for the record that a param names. */
export class RecordPanel {
  element = h("aside", { class: "panel record", tabindex: -1, hidden: true });
  /** @type {string | undefined} */
  shown;

  /** @param {"todo" | "memory" | "sent"} param */
  constructor(param) {
    this.element.ariaLabel = labelOf(param);
    this.close = () => adjust({ [param]: undefined });
    addEventListener("keydown", (event) => isFreeEscape(event) && this.element.checkVisibility() && this.close());
  }

  /**
   * The focus goes into the panel when it is opened from a link, and back to the list when it closes.
   * @param {string | undefined} id
   * @param {Child[] | undefined} children
   */
  draw(id, children = []) {
    const { element, shown } = this;
    const held = element.contains(document.activeElement);
    element.hidden = !id;
    this.shown = id;
    replace(element, id && iconButton("close", "Close the panel", this.close), ...children);
    if (id === shown) return;
    element.scrollTop = 0;
    const row = element.parentElement?.querySelector(`[data-record="${CSS.escape(id ?? shown ?? "")}"]`);
    row?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (id && !document.activeElement?.matches("input")) element.focus();
    else if (held && row instanceof HTMLElement) row.focus();
  }
}
