// The outlines of cards, and the curves of edges.

/** @import {Box, Card, Point} from "../types.js" */

/**
 * @param {number} w
 * @param {number} h
 * @param {number} r
 * @param {number} top
 */
const rounded = (w, h, r, top = 0) => `M${r} ${top}H${w - r}a${r} ${r} 0 0 1 ${r} ${r}V${h - r}a${r} ${r} 0 0 1 ${-r} ${r}H${r}a${r} ${r} 0 0 1 ${-r} ${-r}V${top + r}a${r} ${r} 0 0 1 ${r} ${-r}z`;

/** @type {Record<string, (w: number, h: number) => string>} */
export const outlines = {
  rounded: (w, h) => rounded(w, h, 8),
  rectangle: (w, h) => `M0 0H${w}V${h}H0z`,
  capsule: (w, h) => rounded(w, h, Math.min(w, h) / 2),
  document: (w, h) => `M0 0H${w}V${h - 8}C${w * 0.65} ${h - 24} ${w * 0.35} ${h + 8} 0 ${h - 6}z`,
  database: (w, h) => `M0 10a${w / 2} 10 0 0 1 ${w} 0V${h - 10}a${w / 2} 10 0 0 1 ${-w} 0zM${w} 10a${w / 2} 10 0 0 1 ${-w} 0`,
  note: (w, h) => `M0 0H${w - 14}L${w} 14V${h}H0zM${w} 14H${w - 14}V0`,
  ellipse: (w, h) => `M0 ${h / 2}a${w / 2} ${h / 2} 0 0 1 ${w} 0a${w / 2} ${h / 2} 0 0 1 ${-w} 0z`,
  diamond: (w, h) => `M${w / 2} 0L${w} ${h / 2}L${w / 2} ${h}L0 ${h / 2}z`,
  hexagon: (w, h) => `M20 0H${w - 20}L${w} ${h / 2}L${w - 20} ${h}H20L0 ${h / 2}z`,
  parallelogram: (w, h) => `M20 0H${w}L${w - 20} ${h}H0z`,
  cloud: (w, h) =>
    `M${w * 0.17} ${h}C${-w * 0.04} ${h} ${-w * 0.05} ${h * 0.45} ${w * 0.1} ${h * 0.38}C${w * 0.06} ${h * 0.1} ${w * 0.25} ${h * 0.02} ${w * 0.35} ${h * 0.13}` +
    `C${w * 0.45} ${-h * 0.06} ${w * 0.66} ${-h * 0.03} ${w * 0.72} ${h * 0.15}C${w * 0.85} ${h * 0.08} ${w * 0.94} ${h * 0.22} ${w * 0.91} ${h * 0.4}C${w * 1.05} ${h * 0.5} ${w * 1.03} ${h} ${w * 0.83} ${h}z`,
  actor: (w, h) => `${rounded(w, h, 16, 24)}M${w / 2 - 12} 12a12 12 0 0 1 24 0a12 12 0 0 1 -24 0z`,
};

/** @param {Point[]} points the start of a spline, and then three for each piece */
export const curve = (points) => points.map(({ x, y }, i) => `${i === 0 ? "M" : i % 3 === 1 ? "C" : " "}${x} ${y}`).join("");

/** @param {Box} box */
export const middle = (box) => ({ x: box.x + box.w / 2, y: box.y + box.h / 2 });

/**
 * Counts the steps along a curve that lie in a box.
 * @param {Point[]} points
 * @param {Box[]} boxes
 */
function crossing([a, b, c, d], boxes) {
  let steps = 0;
  for (let t = 0.02; t < 1; t += 0.03) {
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => (1 - t) ** 3 * a[axis] + 3 * t * (1 - t) * ((1 - t) * b[axis] + t * c[axis]) + t ** 3 * d[axis]);
    if (boxes.some((box) => x > box.x && x < box.x + box.w && y > box.y && y < box.y + box.h)) steps++;
  }
  return steps;
}

const sides = [[0, 1], [0, -1], [1, 0], [-1, 0]];

/**
 * Joins two boxes for an edge that has no route: of the curves from a side to a side, by a short one that passes under the least of the cards.
 * Facing sides are preferred, and a card in a row at the border has no room at its left and right. The two directions lie apart.
 * @param {Card} from
 * @param {Card} to
 * @param {Box[]} cards
 */
export function bridge(from, to, cards) {
  const apart = 7 * Math.sign(to.y - from.y || to.x - from.x);
  /** @type {(box: Box, side: number[]) => Point} */
  const port = (box, [dx, dy]) => ({ x: middle(box).x + (dx ? (dx * box.w) / 2 : apart), y: middle(box).y + (dy ? (dy * box.h) / 2 : apart) });
  /** @type {(at: Point, other: Point, side: number[], share: number) => Point} */
  const handle = (at, other, [dx, dy], share) => {
    const ahead = dx * (other.x - at.x) + dy * (other.y - at.y);
    const length = share * (ahead > 12 ? ahead : Math.max(64, -ahead));
    return { x: at.x + dx * length, y: at.y + dy * length };
  };
  const tries = sides.flatMap((out) => sides.flatMap((into) => [0.5, 1, 2].map((share) => {
    const [a, d] = [port(from, out), port(to, into)];
    const points = [a, handle(a, d, out, share), handle(d, a, into, share), d];
    const length = points.slice(1).reduce((sum, p, i) => sum + Math.hypot(p.x - points[i].x, p.y - points[i].y), 0);
    const facing = out[0] === -into[0] && out[1] === -into[1];
    const cramped = (out[0] && from.place !== "inside") || (into[0] && to.place !== "inside") || (facing && out[0] * (d.x - a.x) + out[1] * (d.y - a.y) < Math.min(60, length / 8));
    return { points, cost: length * (1 + crossing(points, cards) / 4) * (facing ? 1 : 1.3) * (cramped ? 3 : 1) };
  })));
  return curve(tries.reduce((best, next) => (next.cost < best.cost ? next : best)).points);
}
