// A/B experiments, each with its variants' rates.

import { advice } from "../../parts/advice.js";
import { card, empty, table } from "../../parts/blocks.js";
import { fill, h, unlessSame } from "../../parts/dom.js";
import { date, facts, interval, joined, number, percent } from "../../parts/format.js";
import { createIntervalChart } from "./intervals.js";

const FEW_VARIANTS = 3; // of more, a sentence for each is too much to read
const signed = (share) => `${share > 0 ? "+" : ""}${(share * 100).toFixed(1)}`;
// The verdict stands under the name, where no screen is too narrow for it.
const COLUMNS = [
  [
    "Variant",
    ({ name, screen, strategy, verdict }) => [
      name,
      h(
        "small",
        facts(
          verdict ?? "control",
          [screen, strategy].filter((each) => each !== name),
        ),
      ),
    ],
  ],
  ["Users", (variant) => number(variant.users), "number"],
  ["Shown", (variant) => number(variant.shown), "number"],
  ["Credited", (variant) => number(variant.credited), "number"],
  ["Rate", (variant) => interval(variant.rate, percent), "number"],
  ["Difference, in points", (variant) => interval(variant.difference, signed), "number"],
];

export function createExperiments() {
  const list = h("div");
  const charts = new Map();

  async function show(experiments) {
    const none = advice(
      "Run `venuerec experiment start NAME cosine popular` to compare strategies on live traffic.",
    );
    for (const { name } of experiments)
      if (!charts.has(name)) charts.set(name, createIntervalChart(`The variants of ${name}`, percent));
    const sections = experiments.map((experiment) => section(experiment, charts.get(experiment.name)));
    fill(list, sections.length ? sections : empty("No experiments", none));
    const draw = ({ name, variants }) => {
      const points = variants.map((variant) => ({ label: variant.name, estimate: variant.rate }));
      const axis = { title: "Shown venues that were credited", tickformat: ".1%", rangemode: "nonnegative" };
      return charts.get(name).show([{ name, points }], axis);
    };
    await Promise.all(experiments.map(draw));
  }

  return { element: card("Experiments", null, list), show: unlessSame(show) };
}

function section({ name, started_at, stopped_at, summary, variants }, chart) {
  const state = stopped_at ? `stopped ${date(stopped_at)}` : `running since ${date(started_at)}`;
  chart.element.style.height = `${90 + 32 * variants.length}px`;
  return h(
    "section.experiment",
    h("h3.inset", name, h("span.tag", state)),
    h("p.note.inset", variants.length > FEW_VARIANTS ? byVerdict(variants) : summary),
    h("div.pair", table(`The variants of ${name}`, COLUMNS, variants), chart.element),
  );
}

function byVerdict([control, ...others]) {
  const groups = [...Map.groupBy(others, (variant) => variant.verdict)];
  const told = groups.map(([verdict, some]) => `${verdict} for ${joined(some.map(({ name }) => name))}`);
  return `Against ${control.name}: ${told.join("; ")}.`;
}
