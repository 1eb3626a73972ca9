// Requests to the public API. A refusal becomes an Error that carries the problem's own words.

import { toQuery } from "./address.js";
import { askForKey, storedKey } from "./key.js";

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

export function upload(path, query, file) {
  return send(path, query, { method: "POST", body: file, type: "application/octet-stream" });
}

/** Repeats its last answer for the same arguments, so that sorting or selecting asks the service nothing. */
export function remembering(request) {
  let last = {};
  return (...values) => {
    const key = JSON.stringify(values);
    if (key !== last.key) {
      last = { key, answer: request(...values) };
      last.answer.catch(() => (last = {}));
    }
    return last.answer;
  };
}

async function send(path, query, { type, ...options }) {
  let key = storedKey() ?? (document.documentElement.dataset.keyed === "true" && (await askForKey()));
  for (;;) {
    const headers = { ...(type && { "Content-Type": type }), ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(`v1/${path}?${toQuery(query)}`, { ...options, headers }).catch(() => {
      throw new Error("The service does not answer. Check that it is still running.");
    });
    if (response.ok) return response.json();
    if (response.status !== 401) {
      const problem = await response.json().catch(() => ({}));
      throw new Error(problem.detail ?? `The service answered with status ${response.status}.`);
    }
    key = await askForKey(key && "That key was not accepted.");
  }
}
