// What the agent of a headless run is told, says and does, as it happens.

/** @import {Traced, Usage} from "../types.js" */
import { ask } from "../api.js";
import { h, replace } from "../dom.js";
import { icon } from "../icons.js";
import { Tail } from "../tail.js";
import { count, dotted, messageOf, spelled } from "../text.js";
import { notice, withCode } from "../widgets.js";

/** How many events are drawn at first, and how many more at a click. */
const batch = 300;

/** @type {Record<string, string>} */
const icons = { prompt: "next", session: "chat", message: "chat", tool: "prompt", result: "check", refused: "stop", usage: "clock", verdict: "flask", note: "list", error: "warning" };

/** @param {Usage} usage */
export const costOf = ({ cost }) => cost && (cost < 0.01 ? "under $0.01" : `$${cost.toFixed(2)}`);

/** It is empty if the client has reported nothing. @param {Usage} usage */
export function usageOf(usage) {
  const { input, cached, output } = usage;
  const tokens = `${count(input + cached, "token")} in${cached ? ` (${cached.toLocaleString("en")} cached)` : ""}, ${output.toLocaleString("en")} out`;
  return dotted(input + cached + output > 0 && tokens, costOf(usage));
}

/** @param {Traced} e */
function what({ kind, tool, text = "", failed, usage }) {
  const name = tool && [h("b", {}, spelled(tool)), " "];
  const words = spelled(text.trim());
  if (kind === "message") return h("div", { class: "verbatim" }, withCode(words));
  const [first, ...rest] = words.split("\n");
  const line = [name, ["tool", "result", "refused", "session"].includes(kind) ? h("code", {}, first) : first, usage && ` ${usageOf(usage)}`];
  if (!rest.length && first.length < 200) return h("div", {}, line);
  return h("details", { open: kind === "error" || (kind === "verdict" && Boolean(failed)) }, h("summary", {}, line), h("pre", { class: "output", tabindex: 0 }, words));
}

/**
 * @param {Traced} e
 * @param {Traced | undefined} before
 */
function row(e, before) {
  const failed = e.failed || e.kind === "error" || e.kind === "refused";
  return [
    Boolean(e.round) && e.round !== before?.round && h("li", { class: "round" }, `Round ${e.round}`),
    h("li", { class: `event ${e.kind}-event` },
      h("span", { class: `kind${failed ? " failed" : ""}` }, icon(failed && e.kind === "result" ? "close" : icons[e.kind] ?? "list"), failed && e.kind === "result" ? "failed" : e.kind),
      what(e),
      h("time", { class: "muted", datetime: e.at, title: new Date(e.at).toLocaleString() }, new Date(e.at).toLocaleTimeString())),
  ];
}

/** One run's trace, as one reader may see it. Rows are only added, so what is open or selected stays so. */
export class Trace {
  /** @type {Traced[]} */
  events = [];
  next = 0;
  /** The events from `first` up to `last` are drawn. */
  first = 0;
  last = 0;
  list = h("ol", { class: "events" });
  earlier = h("button", { class: "quiet", hidden: true, "data-key": "earlier", onclick: () => this.drawEarlier() });
  status = h("div");
  element = h("section", {}, h("h3", {}, "Trace"),
    h("div", { class: "box trace tail", "data-key": "trace", tabindex: 0, role: "group", "aria-label": "Trace" }, h("div", {}, this.earlier, this.list, this.status)));
  tail = new Tail(this.element, () => this.read());

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  async read() {
    try {
      for (let more = true; more; ) {
        const { events, next } = await ask("trace", { id: this.id, from: String(this.next) });
        this.events.push(...events);
        [this.next, more] = [next, events.length > 0];
      }
      replace(this.status, !this.events.length && h("p", { class: "muted" }, "Nothing has happened yet."));
    } catch (error) {
      replace(this.status, notice("warn", messageOf(error)));
    }
    if (!this.last) this.first = this.last = Math.max(0, this.events.length - batch);
    this.list.append(...this.rows(this.last, this.events.length));
    this.last = this.events.length;
    this.countEarlier();
  }

  drawEarlier() {
    const from = Math.max(0, this.first - batch);
    this.list.prepend(...this.rows(from, this.first));
    this.first = from;
    this.countEarlier();
  }

  countEarlier() {
    this.earlier.hidden = !this.first;
    this.earlier.textContent = `Show earlier events (${this.first.toLocaleString("en")})`;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  rows(from, to) {
    return this.events.slice(from, to).flatMap((e, i) => row(e, this.events[from + i - 1])).filter((item) => item !== false);
  }
}
