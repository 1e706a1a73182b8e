// Agents' conversations: what each did, decided and left to do.

/** @import {Answers, Page, Params, Session} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { recentEvents } from "../events.js";
import { chooser, filterChip } from "../filters.js";
import { icon } from "../icons.js";
import { changedLink } from "../links.js";
import { href } from "../route.js";
import { mentionEntry, workstreamLinks } from "../shelf.js";
import { byDay, count, dotted, sessionName, spelled, when } from "../text.js";
import { backLink, badge, earlierNote, empty, fact, section, withCode } from "../widgets.js";
import { artifactList, artifactSheet } from "./artifact.js";
import { checkpointList, runRow } from "./run.js";

/** A session that was killed has no end either. @param {Session} session */
const lastOf = ({ ended, seen }) => (ended ? `ended ${when(ended)}` : `last seen ${when(seen)}`);

/** @param {Session} session */
const summaryBadge = ({ summary }) => (summary?.at ? badge("wrapped up", "good", "check") : null);

/** @param {Answers["sessions"]["sessions"][number]} session */
function entry(session) {
  const { id, summary, checkpoints, changed } = session;
  const gist = (summary?.at ? summary.done : checkpoints?.at(-1)?.note ?? summary?.done) || "It changed nothing.";
  return h("a", { class: "box entry", href: href("sessions", { session: id }) },
    h("span", {}, h("b", { class: "task" }, withCode(spelled(gist))),
      summary?.next && h("span", { class: "task" }, "Next: ", withCode(spelled(summary.next))),
      h("span", { class: "muted" }, dotted(sessionName(id), lastOf(session), session.branch, session.workstream, changed && count(changed, "file")))),
    summaryBadge(session), icon("next"));
}

/** @param {Params} params */
async function list({ all, workstream }) {
  const { sessions, more } = await get("sessions", { all, workstream });
  return [
    !sessions.length && (workstream ? empty("No session worked in this workstream", h("a", { href: href("sessions") }, "Show the others"))
      : empty(all ? "No sessions yet" : "No session has done any work yet", withCode("Conversations appear here once `corbel init` has installed the hooks. The prompt `wrap-up` has an agent sum one up."))),
    byDay(sessions, ({ seen }) => seen).map(([day, own]) => section(day, own.map(entry))),
    more && earlierNote("session"),
  ];
}

/** @param {Session} session */
function drawSummary({ summary = {} }) {
  const parts = Object.entries({ Done: summary.done, Decided: summary.decided, Next: summary.next, "After that": summary.later }).filter(([, text]) => text);
  return parts.length > 0 && h("section", {},
    h("h3", { class: "line" }, "Summary", h("span", {}, summary.at ? `by the agent, ${when(summary.at)}` : "composed from the timeline, as the agent wrote none")),
    h("dl", { class: "box facts summary-parts" }, parts.map(([name, text = ""]) => fact(name, h("span", { class: "verbatim" }, withCode(spelled(text)))))));
}

/**
 * @param {string} id
 * @param {boolean} paired
 */
async function sheet(id, paired) {
  const session = await get("session", { id });
  const { files, gone, touched } = session;
  return [
    backLink(href("sessions"), "Sessions"),
    h("h2", { title: id }, sessionName(id)),
    h("p", { class: "line muted" }, summaryBadge(session), dotted(session.branch, `started ${when(session.started)}`, lastOf(session)),
      paired && h("a", { class: "last", href: href("preview", { view: "sent", session: id }) }, "What it was sent")),
    session.workstream && h("p", { class: "line" }, h("span", { class: "muted" }, "Workstream"), workstreamLinks(session.workstream)),
    drawSummary(session),
    section("Runs", session.runs.map(runRow)),
    section("Todos", touched.filter(({ kind }) => kind === "todo").map(mentionEntry)),
    section("Memory", touched.filter(({ kind }) => kind === "memory").map(mentionEntry)),
    checkpointList(session.checkpoints),
    artifactList(session.artifacts),
    section("Files that it changed", files.items?.map((path) => changedLink(path, gone)), files.total),
    recentEvents("Events", session.events, { session: id }),
  ];
}

/** @returns {Page} */
export function sessionsPage() {
  const which = chooser("all", "Sessions");
  const chips = h("span", { class: "line" });
  const bar = h("div", { class: "bar filters" }, which.element, chips);
  const content = h("div", { class: "sheet run" });
  /** @type {string | undefined} */
  let shown;
  return {
    element: h("div", { class: "page" }, bar, content),
    async show(params, { paired }) {
      const { artifact, session } = params;
      const children = await (artifact ? artifactSheet(artifact) : session ? sheet(session, paired) : list(params));
      return () => {
        bar.hidden = Boolean(artifact ?? session);
        which.draw([["", "Those that did work"], ["1", "All sessions"]], params);
        replace(chips, filterChip("workstream", params.workstream));
        replace(content, ...children);
        if ((artifact ?? session) !== shown) content.scrollTop = 0;
        shown = artifact ?? session;
      };
    },
  };
}
