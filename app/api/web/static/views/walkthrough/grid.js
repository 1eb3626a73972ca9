// A labelled matrix as a table. It is one tab stop, in which the arrow keys move, and focus acts as pointing.

import { h } from "../../parts/dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function short(value) {
  return String(Number(value.toFixed(2)));
}

/** `onPoint(row, column, cell)` and `onLeave()` follow the pointer and the focus. */
export function createGrid(caption, { rows, columns, values, onPoint, onLeave }) {
  const cells = values.map((row, down) =>
    row.map((value, across) =>
      h(
        value ? "td" : "td.zero",
        {
          tabindex: -1,
          "aria-describedby": "tip",
          "data-key": onPoint && `${rows[down]}\n${columns[across]}`,
        },
        value instanceof Node ? value : short(value),
      ),
    ),
  );
  const positionOf = (cell) => [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  const point = ({ target }) =>
    target.matches("tbody td[tabindex]") ? onPoint?.(...positionOf(target), target) : onLeave();
  const move = (event) => {
    if (!STEPS[event.key] || !event.target.matches("td")) return;
    event.preventDefault();
    const [row, column] = positionOf(event.target).map((at, axis) => at + STEPS[event.key][axis]);
    const next = cells[row]?.[column];
    if (!next) return;
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
  if (onPoint) cells[0][0].tabIndex = 0;

  const heading = (scope, text) => h("th", { scope, title: text }, h("span", text));
  const element = h(
    "table.grid",
    {
      role: onPoint && "grid",
      onmouseover: point,
      onfocusin: point,
      onmouseleave: onLeave,
      onfocusout: onLeave,
      onkeydown: move,
    },
    h("caption", caption),
    h(
      "thead",
      h(
        "tr",
        h("td"),
        columns.map((name) => heading("col", name)),
      ),
    ),
    h(
      "tbody",
      cells.map((row, index) => h("tr", heading("row", rows[index]), row)),
    ),
  );
  return { element, cells, column: (index) => cells.map((row) => row[index]) };
}
