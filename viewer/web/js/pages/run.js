// One run: where it stands, what it has changed, and what proves it.

/** @import {Answers, Check, Checkpoint, Finding, RunEntry} from "../types.js" */
/** @import {ChangedFiles} from "../files.js" */
/** @import {Driving} from "./job.js" */
import { get } from "../api.js";
import { h } from "../dom.js";
import { recentEvents } from "../events.js";
import { lineCounts } from "../files.js";
import { icon } from "../icons.js";
import { placeLink } from "../links.js";
import { href } from "../route.js";
import { mentionLink } from "../shelf.js";
import { count, dotted, spelled, when } from "../text.js";
import { backLink, badge, cutNote, fact, nodeLink, notice, prose, runLink, section, withCode } from "../widgets.js";
import { artifactList } from "./artifact.js";
import { jobBadge } from "./job.js";

/** The tone and the icon of a run's state or hold, a check's state, or a verdict. @type {Record<string, [string, string]>} */
const looks = {
  planning: ["info", "pencil"], coding: ["info", "play"], verifying: ["info", "flask"], debugging: ["warn", "warning"], "needs-replan": ["warn", "warning"],
  "awaiting-plan-review": ["warn", "eye"], "awaiting-code-review": ["warn", "eye"], succeeded: ["good", "check"], failed: ["bad", "close"], cancelled: ["plain", "stop"],
  queued: ["plain", "clock"], paused: ["plain", "clock"],
  passed: ["good", "check"], missing: ["warn", "clock"], stale: ["warn", "clock"], empty: ["warn", "warning"],
  finalize: ["good", "check"], repack: ["warn", "warning"], "run-tests": ["warn", "flask"], repair: ["bad", "warning"], block: ["bad", "stop"], "human-review": ["warn", "eye"],
};

/** @param {string} word */
const status = (word) => badge(word.replaceAll("-", " "), ...(looks[word] ?? ["plain", "clock"]));

/** @param {RunEntry} run */
const stateBadges = (run) => [run.hold && status(run.hold), status(run.state)];

/** @param {RunEntry} run */
export const runRow = (run) =>
  h("a", { class: "box entry", href: href("runs", { run: run.id }) },
    h("span", {}, h("b", { class: "task" }, run.task), h("span", { class: "muted" }, dotted(run.id, run.nodes.map(({ name }) => name).join(", "), when(run.ended ?? run.started)))),
    stateBadges(run), icon("next"));

/** @param {Checkpoint[] | undefined} checkpoints */
export const checkpointList = (checkpoints) =>
  section("Checkpoints", checkpoints?.toReversed().map(({ at, note, run }) =>
    h("div", { class: "box" }, h("div", { class: "line muted" }, when(at), run && runLink(run)), h("div", { class: "verbatim" }, spelled(note)))));

/** @type {Record<string, string>} */
const meanings = { missing: "it has not been run", stale: "the code has changed since it ran", empty: "it ran no test, so it proves nothing" };

/** @param {string | undefined} hash */
const short = (hash) => hash && h("code", { title: hash }, hash.slice(0, 12));

/** @param {Check} check */
function drawCheck({ purpose, command, criterion, state, proof, outcome, unfit, files }) {
  const key = `${purpose} ${command} ${criterion?.text} ${state}`;
  return h("details", { class: "box rule check", "data-key": key, open: state === "failed" },
    h("summary", { "data-key": `summary ${key}` },
      h("span", {}, command ? h("code", {}, spelled(command)) : h("b", {}, "Any command that tests, builds or runs the code"), h("br"),
        h("span", { class: "muted" }, dotted(criterion?.text.replace(/\.$/, "") ?? purpose, proof?.report && "from CI", meanings[state] ?? outcome))),
      status(state)),
    unfit && notice("warn", `corbel does not run this unasked: ${unfit}`),
    proof?.output && h("pre", { class: "output", "data-key": `output ${key}`, tabindex: 0 }, proof.output),
    h("dl", { class: "facts" },
      fact("For", files?.length ? [files.slice(0, 10).map((path) => placeLink(path)), files.length > 10 && `and ${files.length - 10} more`] : criterion?.node ?? "the whole change"),
      proof && [
        ...fact("Ran", proof.command && proof.command !== command && h("code", {}, spelled(proof.command))),
        ...fact("When", when(proof.at)),
        ...fact("Report", proof.report && [`${proof.report.passed} passed and ${proof.report.failed} failed, at`, short(proof.report.commit)]),
        ...fact("Exit code", !proof.report && `${proof.exit}, after ${(proof.took / 1e9).toFixed(1)} s${proof.timed_out ? ", at its time limit" : ""}`),
        ...fact("Output hashes", proof.stdout_sha256 && [short(proof.stdout_sha256), short(proof.stderr_sha256)]),
        ...fact("Tree", proof.tree_before === proof.tree_after ? [short(proof.tree_before), "before and after"] : [short(proof.tree_before), "before,", short(proof.tree_after), "after"]),
        ...fact("Edited meanwhile", proof.edited?.map((path) => placeLink(path))),
      ]));
}

/** @param {Finding} f */
const drawFinding = (f) =>
  h("div", { class: "box finding" },
    h("div", { class: "line" }, f.action ? status(f.action) : badge(f.accepted ? "let pass" : "note"), h("span", { class: "muted" }, f.guard), f.path && placeLink(f.path, f.line)),
    h("div", {}, withCode(f.message)), f.fix && h("div", { class: "muted" }, withCode(f.fix)));

/** @param {Answers["run"]} run */
function boundary({ boundary: { paths, firm } }) {
  if (!paths) return "None: it may edit anywhere.";
  return [paths.map((path) => h("code", {}, path)), h("span", { class: "muted" }, "with tests"), firm ? badge("a person's: edits outside are denied", "info", "lock") : badge("inferred: edits outside are pointed out")];
}

/** @param {Answers["run"]} run */
function verdict({ verdict: action, risk, findings }) {
  const items = findings.items ?? [];
  return action && h("section", {},
    h("h3", { class: "line" }, "Latest verdict", status(action)),
    risk?.level && h("p", { class: "risk" }, h("b", {}, `Risk: ${risk.level}`), risk.reasons && h("span", { class: "muted" }, ` · ${risk.reasons.join("; ")}`)),
    h("ul", { class: "list" }, items.map((f) => h("li", {}, drawFinding(f)))),
    cutNote(items.length, findings.total, "finding"));
}

/**
 * @param {string} task
 * @param {boolean} headless
 */
const heading = (task, headless) => [
  backLink(href(headless ? "queue" : "runs"), headless ? "Queue" : "Runs"),
  h("h2", { class: "task", title: task }, spelled(task)),
];

/**
 * @param {Answers["run"]["failure"]} failure
 * @param {string | undefined} state
 */
const failureNotice = (failure, state) => failure && notice(state === "failed" ? "bad" : "plain", [`${failure.family}: ${failure.code}`, failure.detail].filter(Boolean).join(". "));

/**
 * @param {string} id
 * @param {ChangedFiles} files
 * @param {Driving} driving
 */
export async function runSheet(id, files, driving) {
  const driven = await get("job", { id });
  const { job, worktree } = driven;
  // A job's run may be yet to begin, in a worktree that has gone, or another checkout's.
  const [run, drive] = await Promise.all([get("run", { id }).catch((error) => (job && (!job.begun || job.origin || worktree?.gone) ? undefined : Promise.reject(error))), driving.draw(driven)]);
  if (!run) return job ? [...heading(job.task, true), h("p", { class: "line muted" }, jobBadge(job), `run ${id} · queued ${when(job.queued)}`), failureNotice(job.failure, job.result), ...drive] : [];
  const { changes, outcome } = run;
  // An interrupted job's run may have been taken over by an agent in a conversation.
  const steered = job && job.state !== "interrupted";
  return [
    ...heading(run.task, Boolean(job)),
    h("p", { class: "line muted" }, job && jobBadge(job), !steered && stateBadges(run), dotted(`run ${run.id}`, run.branch, `started ${when(run.started)}`, run.ended && `ended ${when(run.ended)}`)),
    run.request && !job?.requests?.includes(run.request) && h("p", { class: "notice warn" }, "This run waits for you. ", h("a", { href: href("inbox", { request: run.request }) }, "Open its request")),
    steered ? failureNotice(job.failure, job.result) : failureNotice(run.failure, run.state),
    ...drive,
    h("dl", { class: "box facts" },
      fact(run.hold === "queued" ? "Queued" : "Paused", !steered && run.hold && run.why),
      fact("The agent's next step", !steered && h("span", {}, withCode(run.next))),
      fact("Todo", run.todo && mentionLink(run.todo)),
      fact("Goal", run.goal),
      fact("Nodes", run.nodes.length > 0 && run.nodes.map(nodeLink)),
      fact("Boundary", boundary(run)),
      fact("Last comment", run.comment)),
    run.plan && h("section", {}, h("h3", { class: "line" }, "Plan", run.planApproved && badge("approved", "good", "check")), h("div", { class: "box" }, prose(run.plan))),
    run.gap && notice("info", `For this run, ${run.gap}.`),
    section("Checks", run.checks?.map(drawCheck)),
    verdict(run),
    changes && h("section", { class: "groups" },
      h("h3", { class: "line" }, "Changes", changes.files > 0 && [h("span", {}, count(changes.files, "file")), lineCounts(changes)]),
      changes.files ? await files.draw(changes, { run: id }) : h("p", { class: "muted" }, "No file has changed.")),
    !changes && section("Files that it changed", outcome?.files?.map((path) => placeLink(path))),
    section("Implemented", outcome?.implemented),
    section("Still pending", outcome?.pending),
    section("Criteria with no check and no reason", outcome?.unmet?.map(({ node, text }) => `${node}: ${text}`)),
    section("Docs that it outdated", outcome?.docs?.map(({ path, why }) => h("div", { class: "line" }, placeLink(path), h("span", { class: "muted" }, why)))),
    checkpointList(run.checkpoints),
    artifactList(run.artifacts),
    recentEvents("Events", run.events.events, { run: id }),
  ];
}
