// What to do next, as a command that can be pasted.

import { get } from "./api.js";
import { empty } from "./blocks.js";
import { h } from "./dom.js";

let dataset = null;

/** Without its name, a command would act on the default dataset instead. */
export function adviseOnDataset(name) {
  dataset = name;
}

/** Text in which what stands between backticks is code. */
export function advice(text) {
  const complete = (code) =>
    dataset && /^venuerec (?!demo|similarity-map)/.test(code) && !code.includes("--dataset")
      ? `${code} --dataset ${dataset}`
      : code;
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", complete(part)) : part));
}

export async function isEmpty() {
  const { users, venues } = await get("stats");
  return !users && !venues;
}

export function nothingLoaded() {
  return empty("Nothing is loaded yet", advice("Run `venuerec load FILE`, or try `venuerec demo`."));
}
