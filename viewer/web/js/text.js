// Puts values into words.

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Starts a text with a capital. @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} word */
export const labelOf = (word) => sentence(word.replaceAll("-", " "));

/** Joins the words that are not empty. @param {...(string | number | false | undefined)} words */
export const dotted = (...words) => words.filter(Boolean).join(" · ");

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Shortens a session's id, which is a client's name and a long random part. @param {string} session */
export const sessionName = (session) => session.replace(/^([^:]*):(.{0,8}).*/s, "$1 $2");

/** @param {string} time */
export function when(time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? time : date.toLocaleString(undefined, time.includes("T") ? { dateStyle: "medium", timeStyle: "short" } : { dateStyle: "medium", timeZone: "UTC" });
}

/**
 * Gives pairs of a day's name and its items, in their order.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} timeOf
 */
export const byDay = (items, timeOf) => [...Map.groupBy(items, (item) => new Date(timeOf(item)).toLocaleDateString(undefined, { dateStyle: "full" }))];

/**
 * Spells out the characters that hide or reorder text, which could make a change look like another. Those that emoji and scripts are joined with stay.
 * @param {string} text
 */
export const spelled = (text) =>
  text.replace(/(?![\t\n\r]|\u200c|\u200d|\ufe0f)[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, (c) => `‹U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);
