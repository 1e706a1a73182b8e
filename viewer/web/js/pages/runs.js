// The list of runs.

/** @import {Page} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { ChangedFiles } from "../files.js";
import { earlierNote, empty, section, withCode } from "../widgets.js";
import { artifactSheet } from "./artifact.js";
import { Driving } from "./job.js";
import { runRow, runSheet } from "./run.js";

/** @returns {Page} */
export function runsPage() {
  const files = new ChangedFiles();
  const element = h("div", { class: "sheet run" });
  /** @type {string | undefined} */
  let shown;
  /** @type {Driving | undefined} */
  let driving;

  async function list() {
    const { runs, more } = await get("runs");
    return [
      !runs.length && empty("No runs yet", withCode("A run is one piece of work that must prove itself. An agent starts one with the prompt `build` or `debug`.")),
      section("Unfinished", runs.filter((run) => !run.ended).map(runRow)),
      section("Finished", runs.filter((run) => run.ended).map(runRow)),
      more && earlierNote("run"),
    ];
  }

  return {
    element,
    async show({ run: id, artifact }, { paired }) {
      if (driving?.id !== id || driving?.paired !== paired) driving = id ? new Driving(id, paired) : undefined;
      const children = await (artifact ? artifactSheet(artifact) : driving ? runSheet(driving.id, files, driving) : list());
      return () => {
        replace(element, ...children);
        driving?.trace.tail.keep();
        if ((artifact ?? id) !== shown) element.scrollTop = 0;
        shown = artifact ?? id;
      };
    },
  };
}
