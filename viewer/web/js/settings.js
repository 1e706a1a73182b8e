// What a reader chooses for their own browser.

import { refresh } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { chosenEditor, editorKey, editors } from "./links.js";

const themeKey = "corbel.theme";

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(themeKey) ?? "System";
}

/**
 * @param {string} label
 * @param {string} key
 * @param {string[]} options
 * @param {string | null} chosen
 * @param {() => void} apply
 */
function choice(label, key, options, chosen, apply) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = (event) => {
    localStorage.setItem(key, event.target.value);
    apply();
  };
  return h("label", {}, label, h("select", { onchange }, options.map((option) => h("option", { selected: option === chosen }, option))));
}

export function settings() {
  applyTheme();
  return [
    h("button", { class: "quiet square", popovertarget: "settings", "aria-label": "Theme and editor", title: "Theme and editor" }, icon("theme")),
    h("div", { id: "settings", popover: "auto" },
      choice("Theme", themeKey, ["System", "Light", "Dark"], localStorage.getItem(themeKey), applyTheme),
      choice("Editor", editorKey, Object.keys(editors), chosenEditor(), refresh)),
  ];
}
