// Every view is a fragment of the address: #/page?params.

/** @import {Params} from "./types.js" */

/** @param {Params} params */
export function queryOf(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value) query.set(name, value);
  return query.size ? `?${query}` : "";
}

/**
 * @param {string} page
 * @param {Params} params
 */
export const href = (page, params = {}) => `#/${page}${queryOf(params)}`;

/** @returns {{page: string, params: Params}} */
export function current() {
  const [page, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page: page || "map", params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/**
 * Goes to a view, with a step in the history.
 * @param {string} page
 * @param {Params} params
 */
export function go(page, params) {
  location.hash = href(page, params);
}

/**
 * Changes some params of this view, with no step in the history.
 * @param {Params} changes
 */
export function adjust(changes) {
  const { page, params } = current();
  location.replace(href(page, { ...params, ...changes }));
}
