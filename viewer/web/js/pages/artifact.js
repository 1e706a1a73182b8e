// A long text that an agent has kept with a run or a session.

/** @import {Artifact} from "../types.js" */
import { get } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { current, href } from "../route.js";
import { count, spelled, when } from "../text.js";
import { backLink, section } from "../widgets.js";

/** @param {Artifact} artifact */
const about = ({ lines, at }) => `${count(lines, "line")} · ${when(at)}`;

/** @param {string | undefined} artifact */
const here = (artifact) => href(current().page, { ...current().params, artifact });

/** @param {Artifact[] | undefined} artifacts */
export const artifactList = (artifacts) =>
  section("Artifacts", artifacts?.map((artifact) => h("a", { class: "box entry", href: here(artifact.id) }, h("span", {}, h("b", { class: "task" }, spelled(artifact.title)), h("span", { class: "muted" }, about(artifact))), icon("next"))));

/** @param {string} id */
export async function artifactSheet(id) {
  const artifact = await get("artifact", { id });
  return [
    backLink(here(undefined), "Back"),
    h("h2", {}, spelled(artifact.title)),
    h("p", { class: "muted" }, about(artifact)),
    h("pre", { class: "box pack" }, spelled(artifact.text)),
  ];
}
