// The strategies, their models, and what automatic training is doing.

import { advice } from "../../parts/advice.js";
import { card, table, twoLines } from "../../parts/blocks.js";
import { fill, h } from "../../parts/dom.js";
import { age, counted, joined } from "../../parts/format.js";

const REASONS = {
  missing: "its first model",
  changed: "the data has changed",
  erasure: "data was erased",
  unreadable: "it cannot be read",
};

const since = (time) => age(Math.max((Date.now() - new Date(time)) / 1000, 0));

export function createTraining() {
  const [state, rows] = [h("p.training.inset"), h("div")];

  function show({ items, models, training }) {
    const forScreens = Object.entries(models)
      .filter(([name]) => !items.some((strategy) => strategy.name === name))
      .map(([name, model]) => ({ name, model, trainable: true }));
    const columns = [
      ["Strategy", (strategy) => [strategy.name, strategy.default && h("span.tag", "default")]],
      ["Answers from", (strategy) => describeModel(strategy, training)],
      ["Trained", ({ model }) => (model ? age(model.age_seconds) : "–"), "number"],
    ];
    state.dataset.state = training.state;
    fill(
      state,
      training.state === "training" && h("progress", { "aria-hidden": "true" }),
      advice(describeTraining(training)),
    );
    fill(rows, table("Strategies", columns, [...items, ...forScreens]));
  }

  return { element: card("Strategies and models", null, state, rows), show };
}

function describeTraining({ state, models, message, started_at: started, ended_at: ended }) {
  const names = joined(Object.keys(models));
  const sentence = {
    off: "Nothing is trained automatically.",
    idle: `Nothing needs training.${ended ? ` The last training ended ${since(ended)}.` : ""}`,
    waiting: `Waiting to train ${names}.`,
    training: `Training ${names}. It began ${since(started)}.`,
    failed: "Training has failed, and will be tried again.",
  }[state];
  return [sentence, message].filter(Boolean).join(" ");
}

function describeModel({ name, trainable, model }, { state, models }) {
  if (!trainable) return "The live graph";
  const due = name in models && `${state === "training" ? "Training now" : "Due"}: ${REASONS[models[name]]}`;
  if (!model) return twoLines("Not trained", due || advice(`\`venuerec train --strategy ${name}\``));
  const size = `${counted(model.users, "user")}, ${counted(model.venues, "venue")}`;
  const erased =
    model.holds_erased_data && advice(`Holds erased data: \`venuerec train --strategy ${name}\``);
  return twoLines(`Model version ${model.version}`, due || erased || size);
}
