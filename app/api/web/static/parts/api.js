// Requests to the public API. A refusal carries the problem's own words.

import { toQuery } from "./address.js";
import { askForKey, storedKey } from "./key.js";

let generation = 0; // of remembered answers

/** `problem` is the API's document, which has the `status`. */
class Refusal extends Error {
  constructor(problem) {
    super(problem.detail ?? `The service answered with status ${problem.status}.`);
    this.problem = problem;
  }
}

export const userPath = (id) => `users/${encodeURIComponent(id)}`;
export const venuePath = (id) => `venues/${encodeURIComponent(id)}`;

export function get(path, query = {}) {
  return send(path, query, {});
}

export async function list(path, query) {
  return (await get(path, query)).items;
}

export function post(path, body) {
  return send(path, {}, { method: "POST", body: JSON.stringify(body), type: "application/json" });
}

export function remove(path, query) {
  return send(path, query, { method: "DELETE" });
}

export function upload(path, query, file) {
  return send(path, query, { method: "POST", body: file, type: "application/octet-stream" });
}

/** Repeats its last answer for the same arguments, so that sorting or selecting asks the service nothing. */
export function remembering(request) {
  let last = {};
  return (...values) => {
    const key = JSON.stringify([generation, values]);
    if (key !== last.key) {
      last = { key, answer: request(...values) };
      last.answer.catch(() => (last = {}));
    }
    return last.answer;
  };
}

/** For when the data may have changed, or someone asks for the same thing again. */
export function forgetAnswers() {
  generation += 1;
}

async function send(path, query, { type, ...options }) {
  let key = storedKey() ?? (document.documentElement.dataset.keyed === "true" && (await askForKey()));
  for (;;) {
    const headers = { ...(type && { "Content-Type": type }), ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(`v1/${path}?${toQuery(query)}`, { ...options, headers }).catch(() => {
      throw new Error("The service does not answer. If it has stopped, run `venuerec serve`.");
    });
    if (response.ok) return response.status === 204 ? null : response.json();
    // A request that ran out of time cannot tell that Neo4j has stopped. This one can, and then throws.
    if (response.status === 503 && path !== "stats") await get("stats");
    if (response.status !== 401)
      throw new Refusal({ ...(await response.json().catch(() => ({}))), status: response.status });
    key = await askForKey(key && "That key was not accepted.");
  }
}
