// The runs that start on a schedule, with what came of their latest times.

/** @import {Automation, Firing, Page} from "../types.js" */
import { actAtOnce, openAct } from "../act.js";
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { Outcome } from "../outcome.js";
import { sentence, spelled, when } from "../text.js";
import { badge, empty, fact, notice, runLink, withCode } from "../widgets.js";
import { jobBadge } from "./job.js";

/** @type {Record<string, [string, string]>} */
const looks = { active: ["good", "clock"], paused: ["warn", "stop"], ended: ["plain", "check"] };

/** @param {Firing} firing */
const drawFiring = ({ local, outcome, run, why, missed, repeats, job }) =>
  h("li", { class: "line" }, h("span", { class: "muted" }, local),
    run ? [outcome, runLink(run)] : [badge(outcome, outcome === "failed" ? "bad" : "plain"), h("span", {}, why)],
    job && jobBadge(job),
    missed && h("span", { class: "muted" }, missed >= 1000 ? "once for over 1,000 missed times" : `once for ${missed + 1} missed times`),
    repeats && h("span", { class: "muted" }, `${repeats + 1} times in a row`));

/** @returns {Page} */
export function automationsPage() {
  const element = h("div", { class: "sheet" });
  const outcome = new Outcome();
  /** @type {string | undefined} */
  let shown;

  /** @param {Automation} automation */
  const buttons = ({ name, state }) =>
    h("span", { class: "actions last" },
      state === "active" && h("button", { "data-key": `switch ${name}`, onclick: () => outcome.of(actAtOnce("automation pause", name)) }, "Pause"),
      state === "paused" && h("button", { "data-key": `switch ${name}`, onclick: () => openAct("automation resume", name, "Resume") }, "Resume"),
      h("button", { "data-key": `remove ${name}`, onclick: () => openAct("automation remove", name, "Remove") }, "Remove"));

  return {
    element,
    async show({ automation: chosen }, { paired }) {
      const all = await get("automations");
      return () => {
        replace(element,
          outcome.element,
          chosen && !all.some(({ name }) => name === chosen) && notice("warn", `There is no automation ${chosen}.`),
          !all.length && empty("No automations yet", withCode("An automation starts a headless run on a schedule: `corbel automation add nightly when=@daily TASK`.")),
          all.map((a) => h("article", { class: "box automation", "data-record": a.name, "aria-current": a.name === chosen ? "true" : null },
            h("div", { class: "line" }, h("h4", {}, a.name), badge(a.state, ...looks[a.state]), paired && buttons(a)),
            h("p", { class: "verbatim work", "data-key": `work ${a.name}` }, spelled(a.work)),
            h("dl", { class: "facts" },
              fact("When", sentence(a.schedule)),
              fact("Next", a.next.join(" · ")),
              fact("Paused", a.why && sentence(a.why)),
              fact("Runs", a.terms),
              fact("From", a.origin && h("code", {}, a.origin)),
              fact("Approved", when(a.approved)),
              fact("Latest times", a.firings.length > 0 && h("ol", { class: "list firings" }, a.firings.map(drawFiring)))))));
        if (chosen !== shown) element.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
        shown = chosen;
      };
    },
  };
}
