// The table that was chosen. It is held here, so that it outlasts a visit to another view.

import { go, param } from "../../parts/address.js";
import { upload } from "../../parts/api.js";
import { button, chip } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { NO_COLUMNS, withColumn } from "./columns.js";

const MAX_BYTES = 2 << 20;
// The route's options for reading a file, in words.
const READING = {
  sheet: (name) => `Sheet ${name}`,
  decimal: (mark) => (mark === "." ? "Decimal point (1.5)" : "Decimal comma (1,5)"),
  encoding: (name) => `Encoding ${name}`,
};
let chosen = null;

export function createUpload() {
  const input = h("input", { type: "file", "aria-label": "Table", hidden: true, onchange });
  const pick = (label) => h("button", { onclick: () => input.click() }, label);
  const element = h("div.upload");

  async function onchange() {
    const [file] = input.files;
    if (!file) return;
    // Copied now, since a browser refuses to read a file that has changed since it was chosen.
    const content = file.size <= MAX_BYTES ? await file.arrayBuffer() : null;
    const corrected = file.name === chosen?.name;
    const reading = Object.keys(READING).map((option) => [option, null]);
    chosen = { name: file.name, content, time: Date.now() };
    input.value = ""; // or choosing the same file again would go unnoticed
    go({ ...(!corrected && { ...NO_COLUMNS, ...Object.fromEntries(reading) }), upload: chosen.time });
  }

  /** Returns what tells this table and its reading from any other, or null while there is none. */
  function show() {
    const reading = Object.keys(READING).filter(param);
    fill(
      element,
      input,
      pick(chosen ? "Choose another table" : "Choose a table"),
      chosen && h("strong", chosen.name),
      chosen &&
        reading.map((option) =>
          chip(READING[option](param(option)), () => go({ ...NO_COLUMNS, [option]: null })),
        ),
    );
    return chosen && JSON.stringify([chosen.time, reading.map(param)]);
  }

  async function map(options) {
    const table = chosen;
    const reading = Object.fromEntries(Object.keys(READING).map((option) => [option, param(option)]));
    if (!table.content) {
      const tooLarge = new Error(
        `${table.name} is larger than 2 MB. Map it with \`venuerec similarity-map\`.`,
      );
      throw Object.assign(tooLarge, { buttons: pick("Choose another table") });
    }
    const query = { ...options, ...reading, name: table.name };
    return upload("similarity/map", query, table.content).catch((error) => {
      throw error.problem?.status === 422 ? withWaysOut(error.problem) : error;
    });
  }

  function withWaysOut({ detail, cause, option, choices = [] }) {
    const asLabels = (column) => button(`Read ${column} as labels`, withColumn("type", column, "label"));
    const offer = (value) =>
      option === "type"
        ? asLabels(value.replace(/=label$/, ""))
        : button(READING[option](value), { [option]: value });
    const changed = ["type", "weight", "order"].some(param);
    const buttons = [
      choices.map(offer),
      changed && button("Reset the columns", NO_COLUMNS),
      pick("Choose the corrected file"),
    ];
    return Object.assign(new Error(cause ?? detail), { buttons });
  }

  return { element, show, map };
}
