// The headless runs: those that need a person, those at work, those in line, and the latest that have ended.

/** @import {JobEntry, Page} from "../types.js" */
import { get, post } from "../api.js";
import { h, replace } from "../dom.js";
import { icon } from "../icons.js";
import { Outcome } from "../outcome.js";
import { href } from "../route.js";
import { count, dotted, spelled, when } from "../text.js";
import { badge, earlierNote, empty, section, withCode } from "../widgets.js";
import { jobBadge } from "./job.js";
import { costOf } from "./trace.js";

/** @param {JobEntry} job */
function row(job) {
  const { id, task, state, result, standing, executor, round, usage, due } = job;
  const ended = state === "finished";
  const facts = dotted(id, executor, standing !== (result ?? state) && standing, ended && round > 0 && count(round, "round"), costOf(usage), job.ended && when(job.ended));
  return h("a", { class: "box entry", href: href("runs", { run: id }) },
    h("span", {}, h("b", { class: "task" }, spelled(task)), h("span", { class: "muted" }, facts)),
    due && badge("to apply", "warn", "diff"), jobBadge(job), icon("next"));
}

/** @returns {Page} */
export function queuePage() {
  const element = h("div", { class: "sheet" });
  const outcome = new Outcome();
  /** @param {JobEntry} job */
  const dequeue = ({ id }) => h("button", { "data-key": `dequeue ${id}`, "aria-label": `Dequeue run ${id}`, onclick: () => outcome.of(post("dequeue", { id }, {})) }, "Dequeue");
  return {
    element,
    async show(_, { paired }) {
      const { jobs, more } = await get("queue");
      const by = Map.groupBy(jobs, ({ state, due }) => (due || state === "suspended" || state === "interrupted" ? "yours" : state));
      return () => replace(element,
        !jobs.length && empty("No headless runs yet", withCode("corbel can call the agent itself, and verify its work: `corbel run start --executor claude -- TASK`.")),
        section("Waiting for you", by.get("yours")?.map(row)),
        section("Running", by.get("running")?.map(row)),
        section("Queued", by.get("queued")?.map((job) => h("div", { class: "beside" }, row(job), paired && dequeue(job)))),
        outcome.element,
        section("Finished", by.get("finished")?.map(row)),
        more && earlierNote("run"));
    },
  };
}
