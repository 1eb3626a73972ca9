// The three steps as linked matrices. Pointing at a number lights what it was made from.

import { MEASURES } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { counted } from "../../parts/format.js";
import { hideTip, showTip } from "../../parts/tip.js";
import { createGrid, short } from "./grid.js";

const LIGHTS = ["yellow", "blue", "green"];
const VERDICTS = { recommended: "Recommended first", seen: "Already seen", outscored: "Outscored" };

/** `rawLine(number)` is the element of a raw line, and `onToggle(item)` hears the checkboxes. */
export function createEquations(steps, { rawLine, onToggle }) {
  const { users, items, visits, matrix, vector, scores, status, entries } = steps;
  const measure = MEASURES[steps.measure];
  const grid = (caption, rows, columns, values, onPoint) =>
    createGrid(caption, { rows, columns, values, onPoint, onLeave: darken });
  const linesOf = (user, item) =>
    entries.filter((entry) => entry.user === user && entry.item === item).map((entry) => entry.line);
  // Only cosine and Pearson read how often; to the other measures a visit is 1.
  const factor = ["cosine", "pearson"].includes(steps.measure)
    ? visits
    : visits.map((row) => row.map(Math.sign));
  const tick = (item, index) =>
    h("input", {
      type: "checkbox",
      "aria-label": item,
      "data-key": item,
      checked: vector[index] > 0,
      onchange: () => onToggle(item),
    });

  const raw = grid("A", users, items, visits, explainVisit);
  const left = grid(
    "Aᵀ",
    items,
    users,
    items.map((_, item) => factor.map((row) => row[item])),
  );
  const right = grid("A", users, items, factor);
  const product = grid(measure, items, items, matrix, explainPair);
  const again = grid(measure, items, items, matrix);
  const history = grid(
    "u",
    items,
    ["been"],
    items.map((item, index) => [tick(item, index)]),
  );
  const weights = grid(
    "Weights",
    items,
    ["weight"],
    scores.map((score) => [score]),
    explainWeight,
  );
  weights.cells.forEach(([cell], item) =>
    cell.parentElement.append(
      h(
        `td.verdict.${status[item]}`,
        { "aria-hidden": "true" },
        status[item] === "outscored" ? "" : VERDICTS[status[item]],
      ),
    ),
  );

  function explainVisit(user, item, cell) {
    const lines = linesOf(user, item);
    light({ green: [cell, ...lines.map(rawLine)] });
    showTip(cell, [
      `${users[user]} and ${items[item]}`,
      lines.length ? `From line ${lines.join(", ")}` : "No line has both.",
    ]);
  }

  function explainPair(row, column, cell) {
    const both = [...users.keys()].filter((user) => visits[user][row] && visits[user][column]);
    const lines = (item) => both.flatMap((user) => linesOf(user, item)).map(rawLine);
    const behind =
      row === column ? { green: lines(row) } : { green: [], yellow: lines(row), blue: lines(column) };
    light({
      yellow: [left.cells[row], behind.yellow].flat(),
      blue: [right.column(column), behind.blue].flat(),
      green: [cell, ...behind.green],
    });
    const who = both.length
      ? `Shared by ${counted(both.length, "user")}: ${both.map((user) => users[user]).join(", ")}`
      : "No user has both.";
    showTip(cell, [`${items[row]} and ${items[column]}`, `${measure} ${short(matrix[row][column])}`, who]);
  }

  function explainWeight(item, _, cell) {
    const terms = [...items.keys()].filter((other) => vector[other] && matrix[item][other]);
    light({
      yellow: terms.map((other) => again.cells[item][other]),
      blue: terms.map((other) => history.cells[other][0]),
      green: [weights.cells[item][0]],
    });
    const best = items[status.indexOf("recommended")];
    const verdict =
      status[item] !== "outscored"
        ? VERDICTS[status[item]]
        : best
          ? `Outscored by ${best}`
          : "Not recommended";
    const sum = terms.map((other) => `${short(matrix[item][other])} from ${items[other]}`).join(" + ");
    showTip(cell, [`${items[item]}: ${verdict}`, sum || "Nothing ticked goes with it."]);
  }

  function pointAtLine(number) {
    const entry = entries.find((each) => each.line === number);
    light({ green: entry ? [raw.cells[entry.user][entry.item], rawLine(number)] : [] });
  }

  const sign = (text) => h("span.sign", text);
  const parts = [
    [raw.element],
    [
      left.element,
      sign(steps.measure === "cooccurrence" ? "×" : "with"),
      right.element,
      sign("="),
      product.element,
    ],
    [again.element, sign("×"), history.element, sign("="), weights.element],
  ];
  return { parts, pointAtLine };
}

function light(elementsByColour) {
  darken();
  for (const [colour, elements] of Object.entries(elementsByColour)) {
    for (const element of elements) element?.classList.add(colour);
  }
}

function darken() {
  hideTip();
  for (const element of document.querySelectorAll(LIGHTS.map((colour) => `.${colour}`).join()))
    element.classList.remove(...LIGHTS);
}
