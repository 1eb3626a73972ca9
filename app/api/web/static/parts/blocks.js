// The pieces that views are laid out with.

import { h } from "./dom.js";

export function card(title, note, ...content) {
  return h("section.card", h("header", h("h2", title), note && h("p.note", note)), content);
}

export function empty(title, advice, ...buttons) {
  return h("div.empty", h("strong", title), h("p", advice), buttons);
}

/** Columns are `[heading, cell(row, index)]`, with "number" as a third item for those aligned right. */
export function table(label, columns, rows) {
  const head = columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading));
  const cells = (row, index) => columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row, index)));
  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label, "data-key": label },
    h(
      "table.data",
      h("thead", h("tr", head)),
      h(
        "tbody",
        rows.map((row, index) => h("tr", cells(row, index))),
      ),
    ),
  );
}

export function twoLines(title, detail) {
  return [title, detail ? h("small", detail) : null];
}
