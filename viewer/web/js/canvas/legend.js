import { h, svg } from "../dom.js";
import { badge, mark, marks } from "../widgets.js";

/** @type {Record<string, string>} */
export const edgeStates = {
  observed: "in the code; the plan says nothing",
  confirmed: "declared, and in the code; marked ✓",
  undeclared: "in the code, and missing from the plan",
  absent: "declared, and not in the code",
  inferred: "a guess that nothing proves",
  violating: "breaks a rule",
};

const keys = [
  ["Click, Enter", "select; once more to open"],
  ["Arrows", "move between cards"],
  ["Escape", "clear the selection"],
  ["Backspace", "go up a level"],
  ["+ − 0", "zoom, and fit; or Ctrl with the wheel"],
];

export const legend = () => [
  h("button", { class: "quiet", popovertarget: "legend", "data-key": "legend" }, "Legend"),
  h("div", { id: "legend", popover: "auto", "data-key": "legend text" },
    h("h3", {}, "Edges"),
    h("p", { class: "muted" }, "An arrow points at what is used. Its number counts the lines of code behind it."),
    h("dl", {}, Object.entries(edgeStates).map(([state, meaning]) => [
      h("dt", {}, svg("svg", { class: "sample" }, svg("g", { class: `edge ${state} is-${state}` }, svg("path", { d: "M0 6H28", "stroke-width": 2 }))), state),
      h("dd", {}, meaning),
    ])),
    h("h3", {}, "Cards"),
    h("p", { class: "muted" }, "A hue marks a group. The number at the bottom right counts a card's parts."),
    h("dl", {}, h("dt", {}, badge("violation", "bad", "stop")), h("dd", {}, "its code newly breaks a rule"),
      Object.entries(marks).map(([name, [, , , meaning]]) => [h("dt", {}, mark(name)), h("dd", {}, meaning)])),
    h("h3", {}, "Keys"),
    h("dl", {}, keys.map(([key, effect]) => [h("dt", {}, key), h("dd", {}, effect)]))),
];
