/** @import {Child} from "./dom.js" */
import { refresh } from "./api.js";
import { h, replace } from "./dom.js";
import { messageOf } from "./text.js";
import { notice } from "./widgets.js";

/** Carries out changes, and says how the last one went. */
export class Outcome {
  element = h("div", { class: "outcome" });

  /**
   * @param {Promise<unknown>} change
   * @param {() => Child} [then] runs after a success, and may give something to say
   */
  async of(change, then) {
    const said = await change.then(() => then?.(), (error) => notice("bad", messageOf(error)));
    replace(this.element, said);
    refresh();
  }

  clear() {
    replace(this.element);
  }
}
