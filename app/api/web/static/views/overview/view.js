import { get, list, remembering } from "../../parts/api.js";
import { card, nothingLoaded, table, twoLines } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { fill, h } from "../../parts/dom.js";
import { age, counted, number } from "../../parts/format.js";
import { venuesIn } from "../../parts/venues.js";
import { createClusters } from "./clusters.js";
import { createEvaluation } from "./evaluation.js";
import { createExperiments } from "./experiments.js";

export const title = "Overview";
export const purpose = "What is loaded, what is trained, and how well it works.";

const TOTALS = {
  users: "Users",
  venues: "Venues",
  checkins: "Check-ins",
  visits: "User–venue pairs",
  travel_venues: "Travel venues",
  feedback: "Pairs with feedback",
};
const STRATEGY_COLUMNS = [
  ["Strategy", (strategy) => [strategy.name, strategy.default && h("span.tag", "default")]],
  ["Answers from", describeModel],
  ["Trained", ({ model }) => (model ? age(model.age_seconds) : "–"), "number"],
];

export function mount(root, { tiles, evaluated }) {
  const [totals, strategies] = [h("div"), h("div")];
  const [clusters, evaluation, experiments] = [
    createClusters(tiles),
    createEvaluation(),
    createExperiments(),
  ];
  const models = h("div.pair", card("Strategies and models", null, strategies), clusters.element);
  root.append(h("div.overview.result", totals, models, evaluation.element, experiments.element));

  const loadState = remembering(() =>
    Promise.all([get("stats"), list("strategies"), list("clusters"), venuesIn()]),
  );
  const loadResults = remembering(() => Promise.all([evaluated && get("evaluation"), list("experiments")]));

  return async function update(wait) {
    const [[stats, statuses, groups, venues]] = await wait(loadState());
    const total = ([name, label]) => h("div.card", h("dt", label), h("dd", number(stats[name])));
    const shown = Object.entries(TOTALS).filter(([name]) => name !== "feedback" || stats.feedback);
    fill(
      totals,
      stats.users || stats.venues ? h("dl.totals", shown.map(total)) : nothingLoaded(),
    );
    fill(strategies, table("Strategies", STRATEGY_COLUMNS, statuses));
    clusters.show(groups, venues);

    const [[report, trials]] = await wait(loadResults());
    if (report || trials.length) await wait(loadCharts());
    await Promise.all([evaluation.show(report), experiments.show(trials)]);
  };
}

function describeModel({ trainable, model }) {
  if (!trainable) return "The live graph";
  if (!model) return twoLines("Not trained", h("code", "venuerec train"));
  const size = `${counted(model.users, "user")}, ${counted(model.venues, "venue")}`;
  return twoLines(
    `Model version ${model.version}`,
    model.holds_erased_data ? "Holds erased data: train it again." : size,
  );
}
