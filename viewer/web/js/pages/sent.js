// The audit: each answer that left corbel, the latest first.

/** @import {Page, Params, Sent} from "../types.js" */
import { ask, refresh } from "../api.js";
import { h, replace } from "../dom.js";
import { filterChip } from "../filters.js";
import { checkout } from "../links.js";
import { RecordPanel } from "../panel/record.js";
import { adjust, href } from "../route.js";
import { byDay, count, sessionName, spelled, when } from "../text.js";
import { badge, empty, fact, notice, section, withCode } from "../widgets.js";

/**
 * @param {Sent} sent
 * @param {Params} params
 */
const row = (sent, params) =>
  h("a", { class: "box entry", href: href("preview", { ...params, sent: sent.id }), "data-key": sent.id, "data-record": sent.id, "aria-current": sent.id === params.sent ? "true" : null },
    h("span", {}, h("span", { class: "task" }, h("b", {}, sent.by), " ", sent.asked && h("code", { class: "muted" }, spelled(sent.asked))),
      h("span", { class: "muted" }, [sent.session ? sessionName(sent.session) : "no known session", count(sent.bytes, "byte")].join(" · "))),
    sent.failed && badge("error", "bad"), h("time", { class: "muted", datetime: sent.at }, new Date(sent.at).toLocaleTimeString()));

/** @param {Sent | undefined} sent */
function detail(sent) {
  if (!sent) return [h("h2", {}, "No such answer"), notice("warn", "The log no longer has it.")];
  const { by, at, session, asked, bytes, text = "" } = sent;
  return [
    h("h2", {}, by),
    h("dl", { class: "facts" },
      fact("Sent", when(at)),
      fact("To", session && h("a", { href: href("preview", { view: "sent", session }), title: session }, sessionName(session))),
      fact("Worktree", sent.checkout !== checkout.path && sent.checkout),
      fact("Asked", asked && h("code", {}, spelled(asked)))),
    new Blob([text]).size < bytes && notice("info", `The log has only the start of its ${count(bytes, "byte")}.`),
    h("section", {}, h("pre", { class: "pack" }, spelled(text))),
  ];
}

/** @returns {Page} */
export function sentPage() {
  const words = h("input", { type: "search", "aria-label": "Text in the answer", placeholder: "Text in the answer, then Enter", maxlength: 200, oninput: (event) => event.target.value || adjust({ q: undefined }) });
  const rest = h("span", { class: "line" });
  const bar = h("form", { class: "bar filters wide", onsubmit: (event) => (event.preventDefault(), adjust({ q: words.value.trim() })) },
    words, h("button", { type: "button", onclick: refresh }, "Refresh"), rest);
  const list = h("div", { class: "sheet sent" });
  const panel = new RecordPanel("sent");
  panel.element.classList.add("broad");
  return {
    element: h("div", { class: "page" }, bar, h("div", { class: "split" }, list, panel.element)),
    async show(params, { paired }) {
      const { q, session, sent: id } = params;
      // The log grows without a word to the page, so no answer is remembered.
      const [report, one] = paired ? await Promise.all([ask("sent", { q, session }), id ? ask("sent", { id }) : undefined]) : [];
      return () => {
        bar.hidden = !report;
        panel.draw(report && id, one && detail(one.sent[0]));
        if (!report) return replace(list, empty("Only a paired browser sees what was sent", withCode("An answer may hold what you have hidden since. To pair this one, run `corbel open` in your own terminal.")));
        if (document.activeElement !== words) words.value = q ?? "";
        replace(rest, filterChip("session", session));
        replace(list,
          report.damaged ? notice("warn", `${count(report.damaged, "line")} of the log could not be read.`) : null,
          byDay(report.sent, ({ at }) => at).map(([day, own]) => section(day, own.map((sent) => row(sent, params)))),
          !report.sent.length && (report.from ? empty("No answer matches", `The log goes back to ${when(report.from)}.`) : empty("Nothing has been sent yet", "Each answer of a tool, a resource or a hook appears here.")),
          report.more && h("p", { class: "muted" }, withCode("There are earlier ones. Narrow the list, or use `corbel audit`.")));
      };
    },
  };
}
