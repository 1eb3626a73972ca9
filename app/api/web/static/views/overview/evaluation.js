// The latest offline evaluation.

import { param } from "../../parts/address.js";
import { advice } from "../../parts/advice.js";
import { card, empty, table } from "../../parts/blocks.js";
import { choice } from "../../parts/controls.js";
import { fill, h, unlessSame } from "../../parts/dom.js";
import { counted, date, interval, number } from "../../parts/format.js";
import { createIntervalChart } from "./intervals.js";

const METRICS = {
  recall: "Recall",
  ndcg: "NDCG",
  precision: "Precision",
  map: "MAP",
  hit_rate: "Hit rate",
  disliked: "Disliked",
  coverage: "Coverage",
  novelty: "Novelty",
  distance_km: "Distance (km)",
  rmse: "RMSE",
};

export function createEvaluation() {
  const metric = choice("Metric", "metric");
  const overall = createIntervalChart("The chosen metric for each strategy");
  const byHistory = createIntervalChart("Each strategy by the length of a user's history");
  const [summary, figures, byLengthTitle, byLengthTable] = [h("div"), h("div"), h("summary"), h("div")];
  const charts = h(
    "div",
    { hidden: true },
    h("div.toolbar", metric.element),
    h("div.pair", overall.element, byHistory.element),
    figures,
    h("details", byLengthTitle, byLengthTable),
  );
  const element = card("Evaluation", null, summary, charts);

  async function show(report) {
    charts.hidden = !report;
    if (!report)
      return fill(
        summary,
        empty("No evaluation yet", advice("Run `venuerec evaluate` to compare the strategies.")),
      );
    const { results, k, sizes } = report;
    const trial = report.assignments.map((each) => `\`--set ${each}\``).join(" ");
    const facts = [
      `Lists of ${k}`,
      counted(sizes.evaluated_users, "user"),
      report.split,
      `${report.protocol} protocol`,
      ...Object.entries(report.filters).map(([name, value]) => `${name}: ${value}`),
    ];
    fill(
      summary,
      h("p.note.inset", [...facts, date(report.created_at), "whiskers are 95% intervals"].join(" · ")),
      report.assignments.length > 0 &&
        h(
          "p.caution.inset",
          advice(
            `This was a trial with ${trial}, not with the settings that are served. Run \`venuerec evaluate\` to measure those.`,
          ),
        ),
    );
    const measured = Object.entries(METRICS).filter(([name]) =>
      results.some((result) => result.metrics[name]),
    );
    metric.offer(measured);
    const chosen = metric.value();
    const grouped = chosen === "ndcg" ? "ndcg" : "recall"; // the two that are reported by history

    const strategy = ["Strategy", (result) => result.strategy];
    const cell = (name) => (result) =>
      name === chosen ? interval(result.metrics[name]) : number(result.metrics[name]?.value);
    const lengths = [
      ...new Set(results.flatMap((result) => result.by_history.map((group) => group.history))),
    ];
    const within = (length) => (result) =>
      interval(result.by_history.find((group) => group.history === length)?.[grouped]);
    const byLength = [strategy, ...lengths.map((length) => [`${length} venues`, within(length), "number"])];
    fill(
      figures,
      table(
        "Evaluation results",
        [strategy, ...measured.map(([name, label]) => [label, cell(name), "number"])],
        results,
      ),
    );
    fill(byLengthTitle, `${METRICS[grouped]} by length of history`);
    fill(byLengthTable, table("By history", byLength, results));

    const points = results.map((result) => ({ label: result.strategy, estimate: result.metrics[chosen] }));
    const series = results.map((result) => ({
      name: result.strategy,
      points: result.by_history.map((group) => ({
        label: `${group.history} venues`,
        estimate: group[grouped],
      })),
    }));
    await Promise.all([
      overall.show([{ name: METRICS[chosen], points: points.filter((point) => point.estimate) }], {
        title: METRICS[chosen],
      }),
      byHistory.show(series, { title: `${METRICS[grouped]} by length of history` }),
    ]);
  }

  const showUnlessSame = unlessSame(show);
  return { element, show: (report) => showUnlessSame(report, param("metric")) };
}
