// A map saved by `venuerec recommend --map`: the first view's board, with its data already in the page.

import { empty } from "./parts/blocks.js";
import { createBoard, historySummary } from "./parts/board.js";
import { h } from "./parts/dom.js";
import { facts } from "./parts/format.js";

const { answer, options, visits, others, tiles } = JSON.parse(document.getElementById("data").textContent);
const board = createBoard({
  service: { tiles },
  venuesIn: async () => others,
  onChoose: (venue) => board.select(venue.venue_id),
});
const stated = Object.entries(options).map(([name, value]) => `${name}: ${[value].flat().join(", ")}`);

document.title = `Recommendations for ${answer.user_id}`;
document
  .querySelector("main")
  .append(
    h("header.intro", h("h1", document.title), h("p", facts(historySummary(answer, visits), stated))),
    board.element,
  );
board.show(visits, [answer], ({ message }) => empty("Nothing to recommend", message));
board.frame(answer.user_id);
