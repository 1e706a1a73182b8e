// A deciding command in a dialog: it shows what the command would do, and does exactly that.

import { post, refresh } from "./api.js";
import { h, openDialog, replace, unlessBusy } from "./dom.js";
import { diff } from "./source.js";
import { count, messageOf, sentence, spelled } from "./text.js";
import { notice } from "./widgets.js";

/** A part of a review with more lines than this is drawn only once it is opened. */
const mostLines = 2000;

/**
 * A review has a line that starts with "==" before each feature or node, and ends in notes after an empty line.
 * @param {string} text
 */
function review(text) {
  const [, body, notes] = text.match(/^(.*?)(?:^|\n)\n?((?:Not applied, |As git trees: ).*)$/s) ?? ["", text, ""];
  const groups = body.split(/^== /m).filter((part) => part.trim()).map((part) => {
    const [heading, ...lines] = part.replace(/\n+$/, "").split("\n");
    const long = lines.length > mostLines;
    const group = h("details", { class: "review", open: !long }, h("summary", {}, h("b", {}, spelled(heading)), long && h("span", { class: "muted" }, ` · ${count(lines.length, "line")}`)));
    const fill = () => group.open && group.childElementCount === 1 && group.append(diff(lines.join("\n")));
    group.ontoggle = fill;
    fill();
    return group;
  });
  return [...groups, h("p", { class: "muted verbatim" }, spelled(notes.trim()))];
}

/**
 * Does what needs no second look.
 * @param {string} command
 * @param {string} id
 */
export async function actAtOnce(command, id) {
  const { hash } = await post("act", { command, id }, {});
  if (hash) await post("act", { command, id }, { hash });
}

/**
 * @param {string} command
 * @param {string} id what it is about
 * @param {string} label of the button that does it
 */
export function openAct(command, id, label) {
  const content = h("div", { class: "scroll", tabindex: 0, autofocus: true }, h("p", { class: "muted" }, "Loading…"));
  const status = h("div", { class: "status" });
  const button = h("button", { class: "primary", hidden: true }, label);
  /** @type {string | undefined} */
  let shownHash;

  async function load() {
    try {
      const { title, shown = "", hash } = await post("act", { command, id }, {});
      shownHash = hash;
      replace(content, h("h2", {}, label), h("p", { class: "verbatim" }, hash ? `${spelled(sentence(title))}.` : "There is nothing to do."),
        command === "apply" ? review(shown) : Boolean(shown) && h("pre", { class: "output" }, spelled(shown)));
    } catch (error) {
      shownHash = undefined;
      replace(content, h("h2", {}, label), h("div", { class: "verbatim" }, notice("bad", sentence(messageOf(error)))));
    }
    button.hidden = !shownHash;
  }

  /** After a refusal it shows how things stand now. */
  async function submit() {
    const before = shownHash;
    const refusal = await post("act", { command, id }, { hash: before }).then(() => "", messageOf);
    refresh();
    if (!refusal) return dialog.close();
    await load();
    replace(status, shownHash === before ? notice("bad", refusal) : notice("warn", "This changed while you were reading. Here it is as it stands now."));
  }

  /** @type {HTMLFormElement} */
  const form = h("form", { onsubmit: (event) => (event.preventDefault(), shownHash && unlessBusy(form, submit)) },
    content, h("div", { class: "actions footer" }, status, h("button", { type: "button", onclick: () => dialog.close() }, "Close"), button));
  /** @type {HTMLDialogElement} */
  const dialog = openDialog({ class: `form act${command === "apply" ? " broad" : ""}`, "aria-label": label }, form);
  unlessBusy(form, load);
}
