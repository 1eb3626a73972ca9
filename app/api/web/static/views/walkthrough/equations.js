// The three steps as linked matrices. Pointing at a number lights what it was made from.

import { MEASURES } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { counted } from "../../parts/format.js";
import { hideTip, showTip } from "../../parts/tip.js";
import { createGrid, short } from "./grid.js";

const LIGHTS = ["yellow", "blue", "green"];
const VERDICTS = {
  recommended: "Recommended first",
  seen: "Already seen",
  tied: "Tied for first",
  outscored: "Outscored",
};

/** `rawLine(number)` is the element of a raw line, and `onToggle(item)` hears the checkboxes. */
export function createEquations(steps, { rawLine, onToggle }) {
  const { users, items, visits, matrix, vector, scores, entries } = steps;
  const best = steps.status.indexOf("recommended");
  const isTied = (item) => Math.abs(scores[item] - scores[best]) < 1e-9;
  const status = steps.status.map((each, item) => (each === "outscored" && isTied(item) ? "tied" : each));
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
    const replaced = lines.length > 1 && `It replaces line ${lines.slice(0, -1).join(", ")}.`;
    light({ green: [cell, rawLine(lines.at(-1))] });
    showTip(cell, [
      `${users[user]} and ${items[item]}`,
      lines.length ? `From line ${lines.at(-1)}` : "No line has both.",
      replaced,
    ]);
  }

  function explainPair(row, column, cell) {
    const both = [...users.keys()].filter((user) => visits[user][row] && visits[user][column]);
    const lines = (item) => both.map((user) => rawLine(linesOf(user, item).at(-1)));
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
    const verdicts = {
      ...VERDICTS,
      tied: `Tied with ${items[best]}, which comes first by name`,
      outscored: best < 0 ? "Not recommended" : `Outscored by ${items[best]}`,
    };
    const sum = terms.map((other) => `${short(matrix[item][other])} from ${items[other]}`).join(" + ");
    showTip(cell, [`${items[item]}: ${verdicts[status[item]]}`, sum || "Nothing ticked goes with it."]);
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
