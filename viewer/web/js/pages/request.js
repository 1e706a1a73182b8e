// One request, with a decision for each of its items. A proposal is drawn on the canvas too.

/** @import {Item, Page, Request} from "../types.js" */
import { get, post, refresh } from "../api.js";
import { h, mount, replace } from "../dom.js";
import { icon } from "../icons.js";
import { href } from "../route.js";
import { diff } from "../source.js";
import { count, messageOf, spelled, when } from "../text.js";
import { backLink, badge, notice, unpaired } from "../widgets.js";
import { stepsView, stepTo } from "./steps.js";

/** What the reader has chosen so far. It holds only for the request as it was shown, with this hash. */
class Draft {
  /** @type {(boolean | undefined)[]} */
  accepted = [];
  /** @type {string[]} */
  comments = [];
  comment = "";
  warning = "";

  /** @param {Request} request */
  constructor(request) {
    this.hash = request.hash;
    this.items = request.items;
    this.accepted = request.items.map(() => undefined);
    request.items.forEach((item, i) => item.stale && this.choose(i, false));
    /** The items that are stale or need one that is, and so cannot be accepted. */
    this.barred = this.accepted.map((accepted) => accepted === false);
  }

  /**
   * Accepting an item accepts what it needs, and rejecting one rejects what needs it.
   * @param {number} i
   * @param {boolean} accepted
   */
  choose(i, accepted) {
    if (this.accepted[i] === accepted || (accepted && this.barred[i])) return;
    this.accepted[i] = accepted;
    this.items.forEach((other, j) => {
      if (accepted ? this.items[i].needs?.includes(j + 1) : other.needs?.includes(i + 1)) this.choose(j, accepted);
    });
  }
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} keep
 */
export const commentBox = (label, value, keep) =>
  h("textarea", { rows: 1, "aria-label": label, placeholder: label, "data-key": label, maxlength: 8000, oninput: (event) => keep(event.target.value) }, value);

/** @param {Request} request */
const isProposal = (request) => request.kind === "proposal";

/** @returns {Page} */
export function requestPage() {
  const view = stepsView();
  const wide = h("div", { class: "panel changes wide" });
  /** @type {Map<string, Draft>} */
  const drafts = new Map();

  /** @param {Request} request */
  function draftOf(request) {
    const earlier = drafts.get(request.id);
    if (earlier?.hash === request.hash) return earlier;
    const draft = new Draft(request);
    if (earlier) Object.assign(draft, { comments: earlier.comments, comment: earlier.comment, warning: "This request changed while you were reading it. Please choose again." });
    drafts.set(request.id, draft);
    return draft;
  }

  /**
   * @param {Request} request
   * @param {number} step
   * @param {boolean} paired
   */
  function drawList(request, step, paired) {
    const draft = draftOf(request);
    const deciding = request.state === "waiting" && paired;
    const redraw = () => drawList(request, step, paired);

    async function send() {
      const answers = request.items.map((_, i) => ({ accepted: Boolean(draft.accepted[i]), comment: draft.comments[i]?.trim() }));
      draft.warning = await post("decide", { id: request.id }, { hash: draft.hash, answers, comment: draft.comment.trim() }).then(() => "", messageOf);
      refresh();
    }

    /** @param {number} i */
    const choice = (i) => h("div", { class: "choice", role: "group", "aria-label": `Decision on ${i + 1}` }, [true, false].map((accepted) =>
      h("button", { class: accepted ? "accept" : "reject", "data-key": `${accepted} ${i}`, "aria-pressed": draft.accepted[i] === accepted, onclick: () => (draft.choose(i, accepted), redraw()) },
        icon(accepted ? "check" : "close"), accepted ? "Accept" : "Reject")));

    /**
     * @param {Item} item
     * @param {number} i
     */
    function drawItem(item, i) {
      const answer = request.decision?.answers[i];
      return h("li", { class: "item", "aria-current": i === step ? "step" : null },
        h("button", { class: "summary", "data-key": `item ${i}`, onclick: () => stepTo(i) }, h("span", { class: "number" }, i + 1), spelled(item.summary)),
        item.why && (isProposal(request) ? h("p", { class: "muted" }, spelled(item.why)) : h("blockquote", { class: "verbatim" }, spelled(item.why))),
        item.destructive && notice("bad", `Destructive: ${item.destructive}`),
        item.stale && notice("warn", `Stale, so it cannot be accepted: ${item.stale}`),
        deciding && draft.barred[i] && !item.stale && notice("warn", "This cannot be accepted, as it needs one that is stale."),
        item.diff && h("details", { "data-key": `diff ${i} ${i === step}`, open: i === step || Boolean(item.destructive) }, h("summary", { "data-key": `open ${i}` }, "Text diff"), diff(item.diff)),
        h("div", { class: "line" }, deciding && !draft.barred[i] && choice(i), item.needs && !answer && h("span", { class: "muted" }, `needs ${item.needs.join(", ")}`),
          answer && [answer.accepted ? badge("accepted", "good", "check") : badge("rejected", "bad", "close"), answer.comment]),
        deciding && (draft.accepted[i] !== undefined || Boolean(draft.comments[i])) && commentBox(`Comment on ${i + 1}`, draft.comments[i] ?? "", (text) => (draft.comments[i] = text)));
    }

    /** @param {boolean} accepted */
    const chooseAll = (accepted) => (request.items.forEach((_, i) => draft.choose(i, accepted)), redraw());
    const [open, accepted] = [undefined, true].map((value) => draft.accepted.filter((given) => given === value).length);
    replace(isProposal(request) ? view.list : wide,
      h("div", { class: "scroll", "data-key": `items ${request.id}` },
        backLink(href("inbox"), "Inbox"),
        h("h2", {}, spelled(request.title)),
        h("p", { class: "muted" }, `${request.kind} ${request.id} · ${count(request.items.length, "item")} · ${when(request.created)}`,
          request.run && [" · ", h("a", { href: href("runs", { run: request.run }) }, "See the run, with its checks")]),
        request.state === "withdrawn" && notice("info", "This was withdrawn, as its run has moved on."),
        request.state === "waiting" && !paired && unpaired(),
        request.replacedBy && h("p", { class: "notice info" }, "The agent replaced this with ", h("a", { href: href("inbox", { request: request.replacedBy }) }, "a newer request"), "."),
        request.decision && notice("good", `Decided: ${request.decision.answers.filter((answer) => answer.accepted).length} of ${request.items.length} accepted.`),
        request.decision?.comment && h("blockquote", {}, request.decision.comment),
        h("ol", { class: "items" }, request.items.map(drawItem))),
      deciding && h("div", { class: "footer" },
        draft.warning && notice("bad", draft.warning),
        commentBox("Comment for the agent", draft.comment, (text) => (draft.comment = text)),
        h("div", { class: "actions" },
          h("button", { "data-key": "accept all", onclick: () => chooseAll(true) }, "Accept all"),
          h("button", { "data-key": "reject all", onclick: () => chooseAll(false) }, "Reject all"),
          h("button", { class: "primary", "data-key": "send", disabled: open > 0, onclick: send }, open ? `${open} to decide` : `Send: ${accepted} of ${request.items.length} accepted`))));
  }

  const banner = h("div");
  const element = h("div", { class: "page" });
  return {
    element,
    async show(params, project) {
      const request = await get("request", { id: params.request });
      const step = Number(params.step ?? 1) - 1;
      if (!isProposal(request)) {
        return () => {
          mount(element, wide);
          drawList(request, step, project.paired);
        };
      }
      const drawCanvas = await view.show({ request: request.id }, params, request.focus[step] ?? (params.step ? null : request.focus.find(Boolean)));
      return () => {
        if (element.firstChild !== banner) element.replaceChildren(banner, view.element);
        replace(banner, request.state === "waiting" && notice("info", "A proposal. The map shows it as if accepted; nothing has changed yet."));
        drawList(request, step, project.paired);
        if (params.step) view.reveal(`${request.id} ${step}`);
        drawCanvas();
      };
    },
  };
}
