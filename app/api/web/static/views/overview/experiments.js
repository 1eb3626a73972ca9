// A/B experiments, each with its variants' rates.

import { card, empty, table, twoLines } from "../../parts/blocks.js";
import { fill, h } from "../../parts/dom.js";
import { date, interval, number, percent } from "../../parts/format.js";
import { createIntervalChart } from "./intervals.js";

const COLUMNS = [
  ["Variant", (variant) => twoLines(variant.name, variant.name !== variant.strategy && variant.strategy)],
  ["Users", (variant) => number(variant.users), "number"],
  ["Shown", (variant) => number(variant.shown), "number"],
  ["Visited", (variant) => interval(variant.rate, percent), "number"],
  ["Verdict", (variant) => variant.verdict ?? "control"],
];

export function createExperiments() {
  const list = h("div");
  let shown = null;

  async function show(experiments) {
    if (experiments === shown) return;
    shown = experiments;
    const charts = experiments.map(({ name }) => createIntervalChart(`The variants of ${name}`, percent));
    const none = empty(
      "No experiments",
      "Start one with ",
      h("code", "venuerec experiment"),
      " to compare strategies on live traffic.",
    );
    fill(
      list,
      experiments.length ? experiments.map((experiment, index) => section(experiment, charts[index])) : none,
    );
    const draw = ({ name, variants }, index) => {
      const points = variants.map((variant) => ({ label: variant.name, estimate: variant.rate }));
      return charts[index].show([{ name, points }], {
        title: "Shown venues that were visited",
        tickformat: ".1%",
        rangemode: "nonnegative",
      });
    };
    await Promise.all(experiments.map(draw));
  }

  return { element: card("Experiments", null, list), show };
}

function section({ name, started_at, stopped_at, summary, variants }, chart) {
  const state = stopped_at ? `stopped ${date(stopped_at)}` : `running since ${date(started_at)}`;
  return h(
    "section.experiment",
    h("h3.inset", name, h("span.tag", state)),
    h("p.note.inset", summary),
    h("div.pair", table(`The variants of ${name}`, COLUMNS, variants), chart.element),
  );
}
