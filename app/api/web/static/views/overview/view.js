import { nothingLoaded } from "../../parts/advice.js";
import { get, list, remembering } from "../../parts/api.js";
import { loadCharts } from "../../parts/chart.js";
import { fill, h, unlessSame } from "../../parts/dom.js";
import { number } from "../../parts/format.js";
import { venuesIn } from "../../parts/venues.js";
import { createClusters } from "./clusters.js";
import { createConversions } from "./conversions.js";
import { createEvaluation } from "./evaluation.js";
import { createExperiments } from "./experiments.js";
import { createTraining } from "./training.js";

export const title = "Overview";
export const purpose = "What is loaded, what is trained, and how well it works. It refreshes itself.";
export const refreshSeconds = 3;

const REPORT_SECONDS = 30; // between readings of the reports, which take the service longer
const TOTALS = {
  users: "Users",
  venues: "Venues",
  checkins: "Check-ins",
  visits: "User–venue pairs",
  travel_venues: "Travel venues",
  feedback: "Pairs with feedback",
};

export function mount(root, service) {
  const totals = h("div");
  const [training, clusters] = [createTraining(), createClusters(service)];
  const reports = [createConversions(), createEvaluation(), createExperiments()];
  const models = h("div.pair", training.element, clusters.element);
  root.append(
    h(
      "div.overview.result",
      totals,
      models,
      reports.map((report) => report.element),
    ),
  );

  const showTotals = unlessSame((stats) => {
    const total = ([name, label]) => h("div.card", h("dt", label), h("dd", number(stats[name])));
    const shown = Object.entries(TOTALS).filter(([name]) => name !== "feedback" || stats.feedback);
    fill(totals, stats.users || stats.venues ? h("dl.totals", shown.map(total)) : nothingLoaded());
  });
  const loadClusters = remembering(() => Promise.all([list("clusters"), venuesIn()]));
  const loadEvaluation = async () => (await get("explorer")).evaluated && get("evaluation");
  const loadReports = remembering(() =>
    Promise.all([get("conversions"), loadEvaluation(), list("experiments")]),
  );
  const opened = Date.now();

  return async function update(wait) {
    const [stats, status] = await wait(get("stats"), get("strategies"));
    showTotals(stats);
    training.show(status);

    const period = Math.floor((Date.now() - opened) / 1000 / REPORT_SECONDS);
    const [places, answers] = await wait(
      loadClusters(status.models["als-cluster"]?.version),
      loadReports(period),
    );
    const [conversions, evaluation, experiments] = answers;
    clusters.show(...places);
    if (conversions.shown || evaluation || experiments.length) await wait(loadCharts());
    await Promise.all(reports.map((report, index) => report.show(answers[index])));
  };
}
