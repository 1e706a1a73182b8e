// A whole flow in perspective: a plane for each depth, with every node above its parts.

/** @import {Branch, Page, Point} from "../types.js" */
import { get } from "../api.js";
import { Camera } from "../canvas/camera.js";
import { sizeOf } from "../canvas/draw.js";
import { h, replace, svg } from "../dom.js";
import { go, href } from "../route.js";
import { count } from "../text.js";
import { breadcrumbs, empty, flowSwitcher } from "../widgets.js";

const [planeDepth, planeGap, left] = [170, 56, 90];
/** The picture narrows with the window, so that its text keeps its size. */
const breadth = () => Math.min(1400, Math.max(560, innerWidth - 40));
// The far edge of a plane is this much of its near edge.
const shrink = 0.8;
const maxPlanes = 4;
const hues = ["blue", "teal", "purple", "orange", "green", "pink", "yellow", "red"];

/** @typedef {{node: Branch, depth: number, hue: string, parent?: Tile, u: number, v: number, w: number, h: number}} Tile on a unit square */

/** @type {(node: Branch) => number} */
const weight = (node) => 1 + (node.children ?? []).reduce((sum, child) => sum + weight(child), 0);

/**
 * Divides a tile among nodes by halves, so that each lies under its parent.
 * @param {Branch[]} nodes
 * @param {Tile} area
 * @returns {Tile[]}
 */
function divide(nodes, area) {
  if (nodes.length < 2) return nodes.map((node) => ({ ...area, node }));
  // Roots soften the weights, so that a small part still has room for its name.
  const weights = nodes.map((node) => Math.sqrt(weight(node) + 8));
  const total = weights.reduce((a, b) => a + b);
  let [cut, share] = [1, weights[0]];
  while (cut < nodes.length - 1 && share + weights[cut] / 2 < total / 2) share += weights[cut++];
  const f = share / total;
  const halves = area.w * 1.6 > area.h ? [{ w: area.w * f }, { u: area.u + area.w * f, w: area.w * (1 - f) }] : [{ h: area.h * f }, { v: area.v + area.h * f, h: area.h * (1 - f) }];
  return [...divide(nodes.slice(0, cut), { ...area, ...halves[0] }), ...divide(nodes.slice(cut), { ...area, ...halves[1] })];
}

/**
 * @param {Tile} tile
 * @returns {Tile[]}
 */
function tilesUnder(tile) {
  if (tile.depth + 1 >= maxPlanes) return [];
  return divide(tile.node.children ?? [], { ...tile, depth: tile.depth + 1, parent: tile.depth < 0 ? undefined : tile }).flatMap((child, i) => {
    if (!child.parent) child.hue = hues[i % hues.length];
    return [child, ...tilesUnder(child)];
  });
}

/** @type {(depth: number, u: number, v: number) => Point} */
function project(depth, u, v) {
  const scale = 1 / (1 + (1 / shrink - 1) * (1 - v));
  return { x: (breadth() + left) / 2 + (u - 0.5) * (breadth() - left) * scale, y: depth * (planeDepth + planeGap) + (planeDepth * (scale - shrink)) / (1 - shrink) };
}

/** @param {Pick<Tile, "depth" | "u" | "v" | "w" | "h">} tile */
const corners = ({ depth, u, v, w, h: d }) => [[u, v], [u + w, v], [u + w, v + d], [u, v + d]].map(([a, b]) => project(depth, a, b)).map(({ x, y }) => `${x},${y}`).join(" ");

/** @param {Tile} tile */
const middle = ({ depth, u, v, w, h: d }) => project(depth, u + w / 2, v + d / 2);

/** @type {(node: Branch, id: string | undefined) => Branch[]} */
const trailTo = (node, id) => (node.id === id ? [node] : (node.children ?? []).map((child) => trailTo(child, id)).filter((trail) => trail.length).flatMap((trail) => [node, ...trail]));

/** @returns {Page} */
export function overviewPage() {
  const [where, status, plane] = [h("div", { class: "where" }), h("span", { class: "about muted", role: "status" }), h("div", { class: "plane" })];
  const blank = h("div", { class: "blank" });
  const stage = h("div", { class: "stage overview" }, blank, plane);
  const camera = new Camera(stage, plane);
  stage.append(camera.minimap);
  const controls = h("div", { class: "controls" }, camera.buttons());
  const ruler = document.createElement("canvas").getContext("2d");

  /**
   * A name on one line or two, or none if there is no room. One that is vital is cut instead.
   * @param {string} name
   * @param {{w: number, h: number}} room
   * @param {boolean} vital
   */
  function linesOf(name, room, vital) {
    /** @param {string} line */
    const fits = (line) => (ruler?.measureText(line).width ?? Infinity) + 10 < room.w;
    const wrapped = room.h < 34 ? [] : [...name.matchAll(/[ /-]/g)].map(({ index }) => [name.slice(0, index + 1).trim(), name.slice(index + 1)]);
    const cut = vital ? [...name].map((_, i, letters) => [`${letters.slice(0, -i - 1).join("")}…`]).slice(0, -2) : [];
    return [[name], ...wrapped, ...cut].find((lines) => lines.every(fits)) ?? [];
  }

  /** @param {Branch} root */
  function draw(root) {
    const tiles = tilesUnder({ node: root, depth: -1, hue: "gray", u: 0, v: 0, w: 1, h: 1 });
    const planes = Math.max(0, ...tiles.map((tile) => tile.depth + 1));
    /** The elements of each tile. @type {Map<Tile, Element[]>} */
    const drawn = new Map();
    /** @type {(tile: Tile | undefined, above: Tile) => boolean} */
    const isUnder = (tile, above) => tile !== undefined && (tile === above || isUnder(tile.parent, above));
    /** @param {Tile} [chosen] */
    const light = (chosen) => {
      for (const [tile, elements] of drawn) for (const element of elements) element.setAttribute("data-lit", chosen ? String(isUnder(tile, chosen) || isUnder(chosen, tile)) : "");
      status.textContent = chosen ? [chosen.node.name, sizeOf(chosen.node), chosen.node.purpose].join(" · ") : "Point at a tile to follow its branch. Click to go down into it.";
    };
    const [links, faces] = [svg("g", { class: "links" }), svg("g")];
    if (ruler) ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
    for (const tile of tiles) {
      const { node, depth, u, v, w, h: d, parent } = tile;
      const at = middle(tile);
      const room = { w: project(depth, u + w, v + d / 2).x - project(depth, u, v + d / 2).x, h: project(depth, u, v + d).y - project(depth, u, v).y };
      const lines = room.h < 17 ? [] : linesOf(node.name, room, depth === 0);
      const enter = () => light(tile);
      const face = svg("a", { href: href(node.parts ? "overview" : "map", { node: node.id }), "aria-label": node.name, onpointerenter: enter, onfocus: enter, onpointerleave: () => light() },
        svg("title", {}, node.name), svg("polygon", { points: corners(tile) }),
        lines.map((line, i) => svg("text", { x: at.x, y: at.y + 16 * (i - (lines.length - 1) / 2) }, line)));
      const link = parent && svg("path", { d: `M${middle(parent).x} ${middle(parent).y}L${at.x} ${at.y}` });
      const elements = link ? [face, link] : [face];
      for (const element of elements) element.style.setProperty("--hue", `var(--${tile.hue})`);
      faces.append(face);
      if (link) links.append(link);
      drawn.set(tile, elements);
    }
    const sheets = Array.from({ length: planes }, (_, depth) => svg("g", { class: "sheet-plane" },
      svg("polygon", { points: corners({ depth, u: 0, v: 0, w: 1, h: 1 }) }),
      [`Depth ${depth + 1}`, count(tiles.filter((tile) => tile.depth === depth).length, "node")].map((text, i) => svg("text", { x: 0, y: project(depth, 0, 0.2).y + 20 * i }, text))));
    const size = { w: breadth(), h: Math.max(1, planes * (planeDepth + planeGap) - planeGap) };
    replace(plane, svg("svg", { width: size.w, height: size.h, role: "group", "aria-label": `The nodes under ${root.name}` }, sheets, links, faces));
    camera.frame(size, Array.from({ length: planes }, (_, depth) => ({ x: left, y: project(depth, 0, 0).y, w: size.w - left, h: planeDepth })));
    replace(blank, !planes && empty("Nothing here yet", "This has no parts. New ones appear as they are saved."));
    if (planes) light();
    else status.textContent = "";
  }

  let shown = "";
  return {
    element: h("div", { class: "page" }, h("div", { class: "bar" }, where, controls), stage),
    async show(params, project) {
      const flow = params.node ? (await get("node", { id: params.node })).flow : params.flow;
      const root = await get("tree", { flow });
      const trail = params.node ? trailTo(root, params.node).filter((node) => node === root || node.parts) : [root];
      const top = trail.at(-1) ?? root;
      return () => {
        if (shown !== `${flow} ${top.id}`) camera.fitting = true;
        shown = `${flow} ${top.id}`;
        replace(where, flowSwitcher("overview", project.flows, root.flow), breadcrumbs(trail, (node) => href("overview", { flow, node })), status,
          h("button", { class: "quiet", "data-key": "map", onclick: () => go("map", { flow, node: top.id }) }, "Show on the map"));
        draw(top);
      };
    },
  };
}
