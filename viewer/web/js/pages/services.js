// The run targets, and one of them with its log.

/** @import {Page, Service} from "../types.js" */
import { ask, get, post } from "../api.js";
import { h, replace, unlessBusy } from "../dom.js";
import { icon } from "../icons.js";
import { Outcome } from "../outcome.js";
import { href } from "../route.js";
import { mentionLink } from "../shelf.js";
import { Tail } from "../tail.js";
import { dotted, labelOf, messageOf, sentence, spelled, when } from "../text.js";
import { backLink, badge, empty, fact, notice, section, webLink, withCode } from "../widgets.js";

/** Each state's tone, icon and steps. @type {Record<string, [string, string, string[]]>} */
const states = {
  stopped: ["plain", "stop", ["start"]], starting: ["info", "clock", ["restart", "stop"]], running: ["good", "play", ["restart", "stop"]],
  failed: ["bad", "close", ["start", "stop"]], stale: ["warn", "warning", ["start", "stop"]],
};

/** @param {Service} service */
const stateBadge = ({ state }) => badge(state, states[state][0], states[state][1]);

/** @param {Service} service */
const row = (service) =>
  h("a", { class: "box entry", href: href("services", { service: service.name }) },
    h("span", {}, h("span", { class: "task" }, h("b", {}, service.name), " ", h("code", { class: "muted" }, spelled(service.start))),
      h("span", { class: "muted" }, dotted(service.url, service.why, service.outdated && `${service.outdated} has changed since it started`))),
    stateBadge(service), icon("next"));

/** @param {string | undefined} text */
const code = (text) => text && h("code", {}, spelled(text));

/** @param {Service} s */
const facts = (s) =>
  h("dl", { class: "box facts" },
    fact("Address", s.url && webLink(s.url, s.url)),
    fact("Bug", s.state === "failed" && s.bug && mentionLink(s.bug)),
    fact("Process", s.pid && [String(s.pid), s.listening && h("span", { class: "muted" }, `listens on ${s.listening.join(", ")}`)]),
    fact("Started", s.started && when(s.started)),
    fact("Ended", s.ended && when(s.ended)),
    fact("Folder", s.dir !== "." && code(s.dir)),
    fact("Setup", code(s.setup)),
    fact("Start", code(s.start)),
    fact("Stop", code(s.stop)),
    fact("Health", code(s.health)),
    fact("Ready at", code(s.ready)),
    fact("Ports", s.ports?.join(", ")),
    fact("Time limit", s.timeoutSeconds && `${s.timeoutSeconds} s`),
    fact("Inferred from", code(s.inferred)));

/** The end of one service's log. */
class Log {
  text = h("pre");
  status = h("div");
  element = h("section", {}, h("h3", {}, "Log"), h("div", { class: "box log tail", "data-key": "log", tabindex: 0, role: "group", "aria-label": "Log" }, h("div", {}, this.status, this.text)));
  tail = new Tail(this.element, () => this.read());

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  async read() {
    try {
      const { lines, more } = await ask("service-log", { name: this.name });
      const [before, now] = [this.text.textContent ?? "", spelled(lines.join("\n"))];
      // Adding to it keeps a selection.
      if (!now.startsWith(before)) this.text.textContent = now;
      else if (now !== before) this.text.append(now.slice(before.length));
      replace(this.status, (more || !lines.length) && h("p", { class: "muted" }, more ? withCode(`These are its last ${lines.length} lines. \`corbel service tail\` can show more.`) : "It is empty."));
    } catch (error) {
      replace(this.status, notice("warn", messageOf(error)));
    }
  }
}

/** @returns {Page} */
export function servicesPage() {
  const element = h("div", { class: "sheet" });
  const outcome = new Outcome();
  /** @type {Log | undefined} */
  let log;

  /**
   * @param {string} name
   * @param {string} step
   */
  async function take(name, step) {
    let request = "";
    await outcome.of(post("service", { name, step }, {}).then((answer) => (request = answer.request)), () =>
      Boolean(request) && h("p", { class: "notice warn", role: "status" }, "A command lacks its grant. ", h("a", { href: href("inbox", { request }) }, "Decide its request"), `, then ${step} it.`));
  }

  /**
   * @param {Service} service
   * @param {boolean} paired
   */
  async function sheet(service, paired) {
    const { name, state, why, outdated } = service;
    const own = (log = log?.name === name ? log : new Log(name));
    await own.tail.follow(state === "starting" || state === "running");
    return [
      backLink(href("services"), "Services"),
      h("div", { class: "line" }, h("h2", {}, name), stateBadge(service),
        paired && h("span", { class: "actions last" }, states[state][2].map((step) => h("button", { "data-key": step === "stop" ? step : "start", onclick: () => unlessBusy(element, () => take(name, step)) }, labelOf(step))))),
      outcome.element,
      why && notice(states[state][0], sentence(why)),
      outdated && notice("warn", `${sentence(outdated)} has changed since it started.`),
      facts(service),
      own.element,
    ];
  }

  addEventListener("hashchange", () => outcome.clear());
  return {
    element,
    async show({ service: name }, { paired }) {
      const all = await get("services");
      const chosen = all.find((service) => service.name === name);
      const children = chosen ? await sheet(chosen, paired) : [
        name && notice("warn", `There is no service ${name}.`),
        section("Run targets", all.map(row)) ?? empty("No run targets", withCode("None could be inferred, and `.corbel/project.json` has no `services`. Your agent can propose one.")),
      ];
      return () => {
        replace(element, ...children);
        log?.tail.keep();
      };
    },
  };
}
