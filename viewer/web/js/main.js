// The shell: the header, the live connection, and the page that the address names.

/** @import {Answers, Page} from "./types.js" */
import { get, pair, refresh } from "./api.js";
import { focusLost, h, isFreeEscape, mount, released, replace } from "./dom.js";
import { icon } from "./icons.js";
import { checkout } from "./links.js";
import { listen } from "./live.js";
import { automationsPage } from "./pages/automations.js";
import { changesPage } from "./pages/changes.js";
import { codePage } from "./pages/code.js";
import { comparePage } from "./pages/compare.js";
import { inboxPage } from "./pages/inbox.js";
import { mapPage } from "./pages/map.js";
import { matrixPage } from "./pages/matrix.js";
import { memoryPage } from "./pages/memory.js";
import { outlinePage } from "./pages/outline.js";
import { overviewPage } from "./pages/overview.js";
import { previewPage } from "./pages/preview.js";
import { queuePage } from "./pages/queue.js";
import { rulesPage } from "./pages/rules.js";
import { runsPage } from "./pages/runs.js";
import { servicesPage } from "./pages/services.js";
import { sessionsPage } from "./pages/sessions.js";
import { timelinePage } from "./pages/timeline.js";
import { todosPage } from "./pages/todos.js";
import { clearSelection } from "./panel/inspector.js";
import { current, href } from "./route.js";
import { searchDialog } from "./search.js";
import { settings } from "./settings.js";
import { count, messageOf } from "./text.js";
import { badge, empty, notice, withCode } from "./widgets.js";

/**
 * A page is added by a line here. One that `follows` opens at the flow and node of the page before it.
 * A group shows the tally of the first of its pages that has one.
 * @typedef {{id: string, title: string, make: () => Page, follows?: boolean, tally?: (project: Answers["project"]) => number}} Tab
 * @type {Record<string, Tab[]>}
 */
const groups = {
  Architecture: [
    { id: "map", title: "Map", make: mapPage, follows: true },
    { id: "code", title: "Code", make: codePage, follows: true },
    { id: "matrix", title: "Matrix", make: matrixPage, follows: true },
    { id: "overview", title: "Overview", make: overviewPage, follows: true },
    { id: "outline", title: "Outline", make: outlinePage, follows: true },
    { id: "rules", title: "Rules", make: rulesPage, tally: (project) => project.violations },
  ],
  History: [
    { id: "changes", title: "Changes", make: changesPage },
    { id: "compare", title: "Compare", make: comparePage },
    { id: "timeline", title: "Timeline", make: timelinePage },
  ],
  Work: [
    { id: "todos", title: "Todos", make: todosPage },
    { id: "runs", title: "Runs", make: runsPage, tally: (project) => project.runs },
    { id: "queue", title: "Queue", make: queuePage, tally: (project) => project.jobs },
    { id: "automations", title: "Automations", make: automationsPage },
    { id: "services", title: "Services", make: servicesPage },
  ],
  Context: [
    { id: "memory", title: "Memory", make: memoryPage },
    { id: "sessions", title: "Sessions", make: sessionsPage },
    { id: "preview", title: "Preview", make: previewPage },
  ],
  Inbox: [{ id: "inbox", title: "Inbox", make: inboxPage, tally: (project) => project.waiting }],
};
const pages = Object.values(groups).flat();
/** The page at which each group was left. @type {Map<Tab[], Tab>} */
const visited = new Map();

/** @type {Map<string, Page>} */
const made = new Map();
const search = searchDialog();
const brand = h("div", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), h("h1", {}, "corbel"));
const groupTabs = h("nav", { class: "tabs", "aria-label": "Groups of views" });
const tabs = h("nav", { class: "views", "aria-label": "Views" });
const access = h("span", { class: "access" });
const connection = h("div");
const pairing = h("div");
const main = h("main", { tabindex: -1 }, empty("Loading", "Asking corbel for the map."));
let latest = 0;

/** @param {Answers["project"]} project */
function drawHeader(project) {
  const { page, params } = current();
  const here = pages.find(({ id }) => id === page);
  document.title = `${project.waiting ? `(${project.waiting}) ` : ""}${project.name} · ${here?.title ?? "corbel"}`;
  checkout.path = project.checkout;
  replace(brand, h("img", { src: "icon.svg", alt: "corbel" }), h("h1", { title: project.checkout }, project.name), h("span", { class: "muted" }, project.branch));
  const open = Object.values(groups).find((group) => here && group.includes(here)) ?? [];
  if (here) visited.set(open, here);
  /** @param {Tab} tab */
  const addressOf = ({ id, follows }) => href(id, follows && id !== page ? { flow: params.flow, node: params.node } : {});
  /** @param {Tab | undefined} tab */
  const tallyOf = (tab) => (tab?.tally?.(project) ? h("span", { class: `tally ${tab.id}` }, tab.tally(project)) : null);
  replace(groupTabs, Object.entries(groups).map(([title, group]) =>
    h("a", { href: addressOf(visited.get(group) ?? group[0]), "data-key": title, "aria-current": group === open ? "true" : null },
      title, tallyOf(group.find((tab) => tab.tally?.(project))))));
  replace(tabs, open.length > 1 && open.map((tab) =>
    h("a", { href: addressOf(tab), "data-key": tab.id, "aria-current": tab === here ? "page" : null }, tab.title, tallyOf(tab))));
  replace(access, !project.paired && h("a", { href: href("inbox"), title: "Run corbel open in your own terminal to pair this browser" }, badge("read-only", "plain", "eye")));
}

async function show() {
  const turn = ++latest;
  const { page: id, params } = current();
  if (id === "pair") return completePairing(params.code ?? "");
  main.setAttribute("aria-busy", "true");
  try {
    const project = await get("project");
    await released();
    if (turn !== latest) return;
    drawHeader(project);
    const page = made.get(id) ?? pages.find((known) => known.id === id)?.make();
    if (!page) throw new Error("This address names no view.");
    made.set(id, page);
    const draw = await page.show(params, project);
    await released();
    if (turn !== latest) return;
    const held = document.activeElement !== document.body;
    mount(main, page.element);
    draw();
    if (held && focusLost()) (/** @type {HTMLElement | null} */ (main.querySelector(".stage[tabindex]")) ?? main).focus({ preventScroll: true });
  } catch (error) {
    if (turn !== latest) return;
    mount(main, empty("This cannot be shown", withCode(messageOf(error)), h("br"), h("a", { href: href("map") }, "Go to the top of the map")));
  }
  main.setAttribute("aria-busy", "false");
}

/** @param {string} code */
async function completePairing(code) {
  history.replaceState(null, "", href("map"));
  const refusal = await pair(code).catch(messageOf);
  refresh();
  if (refusal && !(await get("project")).paired) replace(pairing, notice("warn", refusal));
  else replace(pairing);
}

/** @param {string} message */
function hear(message) {
  const [kind, done, total] = message.split(" ");
  if (kind === "lost") {
    replace(connection, notice("warn", "Disconnected, so this may be out of date. It reconnects once corbel runs again: use any command, such as `corbel open`."));
    if (!latest) show(); // its error says why
  } else if (kind === "progress" && !made.size) {
    const bar = h("progress", Number(total) ? { max: total, value: done } : {});
    mount(main, empty("Indexing", Number(total) ? `${Number(done).toLocaleString("en")} of ${count(Number(total), "file")} read.` : "Listing the files.", h("br"), bar));
  } else if (kind === "changed") {
    replace(connection);
    refresh();
  }
}

document.body.replaceChildren(
  h("button", { class: "skip", onclick: () => main.focus() }, "Skip to the content"),
  h("header", {}, brand, groupTabs, tabs, access,
    h("button", { class: "find", onclick: search.open, "aria-label": "Search" }, icon("search"), h("span", {}, "Search"), h("kbd", {}, /Mac/.test(navigator.userAgent) ? "⌘K" : "Ctrl K")),
    settings()),
  connection, pairing, main, search.dialog,
);
addEventListener("hashchange", show);
addEventListener("refresh", show);
addEventListener("keydown", (event) => isFreeEscape(event) && current().params.card && clearSelection());
// Nothing is asked until changes are heard of, so none can be missed.
listen(hear);
