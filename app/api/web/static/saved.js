// A map saved by `venuerec recommend --map`: the first view's board, with its data already in the page.

import { h } from "./parts/dom.js";
import { createBoard, historySummary } from "./views/recommendations/board.js";

const { answer, visits, others, tiles } = JSON.parse(document.getElementById("data").textContent);
const board = createBoard({
  tiles,
  venuesIn: async () => others,
  onChoose: (venue) => board.select(venue.venue_id),
});

document.title = `Recommendations for ${answer.user_id}`;
document
  .querySelector("main")
  .append(h("header.intro", h("h1", document.title), h("p", historySummary(answer, visits))), board.element);
board.show(visits, [answer]);
board.map.fit();
