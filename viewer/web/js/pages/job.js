// The part of a run's page that says how corbel drives it, and lets a person steer it and take its work.

/** @import {Answers, Job, JobEntry, Worktree} from "../types.js" */
import { openAct } from "../act.js";
import { post } from "../api.js";
import { h, unlessBusy } from "../dom.js";
import { Outcome } from "../outcome.js";
import { href } from "../route.js";
import { count, dotted, sentence, spelled, when } from "../text.js";
import { badge, fact, notice, unpaired } from "../widgets.js";
import { Trace, usageOf } from "./trace.js";

/** @type {Record<string, [string, string]>} */
const looks = {
  queued: ["plain", "clock"], running: ["info", "play"], suspended: ["warn", "question"], interrupted: ["warn", "warning"],
  succeeded: ["good", "check"], failed: ["bad", "close"], cancelled: ["plain", "stop"],
};

/** @param {JobEntry} job */
export const jobBadge = ({ state, result = state }) => badge(result, ...(looks[result] ?? ["plain", "clock"]));

/** @param {JobEntry} job */
const isActive = ({ state }) => state !== "finished" && state !== "interrupted";

/** @param {JobEntry} job */
function orderedBy({ by }) {
  const [kind, id] = by.split(":");
  if (kind === "automation") return h("a", { href: href("automations", { automation: id }) }, `the automation ${id}`);
  if (kind === "request") return h("a", { href: href("inbox", { request: id }) }, `request ${id}`);
  return kind === "viewer" ? "a paired browser" : `a ${kind}`;
}

/** @param {number} seconds */
const span = (seconds) => (seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`);

/** @param {Job} job */
const jobFacts = (job) => [
  fact("State", job.standing !== (job.result ?? job.state) && sentence(job.standing)),
  fact("Executor", dotted(job.executor ?? "that of its profile", job.model, job.profile && `profile ${job.profile}`)),
  fact("Started by", [orderedBy(job), job.origin && `in ${job.origin}`]),
  fact("Used", job.round > 0 && dotted(count(job.round, "round"), job.seconds > 0 && span(job.seconds), usageOf(job.usage))),
  fact("Limits", job.limits),
  fact("Refused tools", job.refused?.map((tool) => h("code", {}, spelled(tool)))),
  fact("Hooks", job.round > 0 && !job.hookFired && job.state !== "running" && "None fired, so no edit was checked as it was made."),
  fact("Yet to be told", job.state !== "finished" && job.unsent?.map((words) => h("q", { class: "verbatim" }, spelled(words)))),
];

/** @param {Worktree} worktree */
const worktreeFact = ({ path, gone, applied, due }) =>
  fact("Worktree", [gone ? "It has been removed." : h("code", {}, path), !due && applied && badge(`applied ${when(applied)}`, "good", "check")]);

/** It lasts as long as one run is shown to one reader, so that neither the trace nor what is being typed is lost in a redraw. */
export class Driving {
  outcome = new Outcome();
  words = h("textarea", { "aria-label": "Words for the agent", "data-key": "words", maxlength: 20000 });
  buttons = h("span", { class: "actions" });
  controls = h("div", { class: "reply controls" }, this.words, this.buttons);

  /**
   * @param {string} id
   * @param {boolean} paired
   */
  constructor(id, paired) {
    this.id = id;
    this.paired = paired;
    this.trace = new Trace(id);
  }

  /**
   * @param {"steer" | "retry" | "cancel" | "dequeue"} step
   * @param {string} label
   */
  button(step, label) {
    const speaks = step === "steer" || step === "retry";
    const onclick = () => unlessBusy(this.controls, () => {
      const text = speaks ? this.words.value : "";
      return this.outcome.of(post(step, { id: this.id }, { text }), () => void (this.words.value === text && (this.words.value = "")));
    });
    return h("button", { "data-key": step, onclick }, label);
  }

  /**
   * Returns the controls that fit a job's state.
   * @param {Job} job
   */
  offer(job) {
    const succeeded = job.result === "succeeded";
    const buttons = [
      isActive(job) ? this.button("steer", job.question ? "Answer" : "Steer") : this.button("retry", succeeded ? "Go on" : "Retry"),
      job.state === "queued" && this.button("dequeue", "Dequeue"),
      job.state !== "finished" && this.button("cancel", "Cancel the run"),
    ].filter((button) => button !== false);
    // Buttons that stay are kept, with their focus.
    if (buttons.map((button) => button.textContent).join("") !== this.buttons.textContent) this.buttons.replaceChildren(...buttons);
    this.words.placeholder = job.question ? "Your answer" : isActive(job) ? "Tell the agent something" : succeeded ? "What else it should do" : "Words for the next try, if any";
    return [this.controls, !isActive(job) && h("p", { class: "muted terms" }, `The daemon then runs it for at most ${job.limits} more, and runs its checks outside any sandbox.`)];
  }

  /** @param {Answers["job"]} driven */
  async draw({ job, worktree }) {
    if (job?.begun && !job.withheld) await this.trace.tail.follow(job.state === "running");
    const open = job && !worktree?.gone;
    return [
      job?.question && h("div", { class: "notice warn" }, h("b", {}, "The agent asks"), h("p", { class: "verbatim" }, spelled(job.question))),
      job?.requests?.map((request) => h("p", { class: "notice warn" }, "This run waits for your decision. ", h("a", { href: href("inbox", { request }) }, `Open request ${request}`))),
      worktree?.idle && (worktree.due || this.paired) && h("p", { class: `notice line ${worktree.due ? "info" : "plain"}` },
        h("span", { class: "grow" }, worktree.due ? "Its work waits in its worktree." : "Its worktree is still there."),
        this.paired && [
          h("button", { class: worktree.due ? "primary" : null, "data-key": "apply", onclick: () => openAct("apply", worktree.id, "Apply") }, "Review and apply"),
          h("button", { "data-key": "discard", onclick: () => openAct("discard", worktree.id, "Discard") }, "Discard"),
        ]),
      (job || worktree) && h("dl", { class: "box facts" }, job && jobFacts(job), worktree && worktreeFact(worktree)),
      job?.withheld ? notice("info", "Only a paired browser sees what was said in this run.") : job?.begun && this.trace.element,
      open && this.paired && this.offer(job),
      !this.paired && (worktree?.due || (job && job.state !== "finished")) && unpaired(),
      this.outcome.element,
    ].flat();
  }
}
