// Each rule, with its violations.

/** @import {Page, Rule} from "../types.js" */
import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { editorLink, placeLink } from "../links.js";
import { href } from "../route.js";
import { count, dotted } from "../text.js";
import { badge, empty, fact, partSection, problem, prose, section, violation, withCode } from "../widgets.js";

const lists = /** @type {const} */ (["from", "except", "to", "allow", "imports", "names", "companions", "fields", "exempt"]);

/** @param {Rule} rule */
function standing(rule) {
  if (rule.state === "broken") return badge("broken", "bad", "warning");
  if (rule.status && rule.status !== "active") return badge(rule.status, "plain", "minus");
  if (rule.new.total) return badge(count(rule.new.total, "new violation"), rule.severity === "error" ? "bad" : "warn", "stop");
  if (rule.state === "waiting") return badge("waits for code", "info", "clock");
  return rule.state ? badge(rule.old.total ? "nothing new" : "kept", "good", "check") : null;
}

/** @param {string[] | undefined} values */
const codes = (values) => values?.map((value) => h("code", {}, value));

/**
 * @param {Rule} rule
 * @param {boolean} chosen
 */
function drawRule(rule, chosen) {
  const kind = dotted(rule.kind, rule.severity, rule.kind === "policy" && (rule.enforcement ?? "enforced"));
  return h("details", { class: "box rule", "data-key": `rule ${rule.id} ${chosen}`, "aria-current": chosen || null, open: chosen || rule.new.total > 0 || rule.problems.length > 0 },
    h("summary", { "data-key": `summary ${rule.id}` }, h("span", {}, h("b", {}, rule.name), h("br"), h("span", { class: "muted" }, kind)), rule.old.total ? badge(`${rule.old.total} in the baseline`) : null, standing(rule)),
    rule.problems.map(problem),
    prose(rule.reason),
    h("dl", { class: "facts" },
      fact("check", rule.check && h("code", {}, rule.check)), lists.map((name) => fact(name, codes(rule[name]))), rule.layers?.map((layer, i) => fact(layer.name ?? `layer ${i + 1}`, codes(layer.paths))),
      fact("nodes", rule.nodes?.map((node) => h("a", { href: href("map", { node }) }, node))),
      fact("superseded by", rule.supersededBy && h("a", { href: href("rules", { rule: rule.supersededBy }) }, rule.supersededBy)),
      fact("record", [placeLink(rule.record), editorLink(rule.record)])),
    section("Alternatives", rule.alternatives), section("Consequences", rule.consequences),
    partSection("New violations", rule.new, violation), partSection("Accepted in the baseline", rule.old, violation));
}

/** @returns {Page} */
export function rulesPage() {
  const element = h("div", { class: "sheet" });
  /** @type {string | undefined} */
  let shown;
  return {
    element,
    async show(params) {
      const { rules, problems } = await get("rules");
      return () => {
        replace(element, problems.map(problem), rules.map((rule) => drawRule(rule, rule.id === params.rule)),
          !rules.length && empty("No rules yet", withCode("Run `corbel check --suggest` for rules that the code already keeps, such as its layering.")));
        if (params.rule !== shown) element.querySelector("[aria-current]")?.scrollIntoView({ block: "start" });
        shown = params.rule;
      };
    },
  };
}
