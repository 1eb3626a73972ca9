import { go, linkTo, linkWith, param, settle } from "../../parts/address.js";
import { get, remembering } from "../../parts/api.js";
import { card, empty, table } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, categoryFilter, checkbox, choice } from "../../parts/controls.js";
import { fill, h, refill } from "../../parts/dom.js";
import { nameOf, number } from "../../parts/format.js";
import { venueCell, venuesIn } from "../../parts/venues.js";
import { createHeatmap } from "./heatmap.js";

export const title = "Similarity matrix";
export const purpose = "The most visited venues, each against every other.";

const sortKey = (venue) => `venue:${venue.venue_id}`;

export function mount(root) {
  const heatmap = createHeatmap((venue) => go({ sort: sortKey(venue) }));
  const measure = choice("Measure", "measure", Object.entries(MEASURES));
  const size = choice("Venues", "n", [["40"], ["20"], ["100"], ["200"], ["500"]], { sort: null });
  if (!param("n") && root.clientWidth < 600) settle({ n: 20 }); // as many as a phone can name
  const sort = choice("Sort by", "sort");
  const category = categoryFilter();
  const row = h("section.card.side");
  const nothing = h("div.result");
  const picture = card(
    "All pairs",
    "Point at a cell for its value. Click a row to sort by its venue.",
    heatmap.element,
  );
  const results = h("div.with-side.result", picture, row);
  const fields = [measure, size, sort, category].map((control) => control.element);
  root.append(h("div.toolbar", fields, checkbox("Include travel", "travel")), nothing, results);

  const load = remembering(get);
  const loadPopular = remembering(venuesIn);

  return async function update(wait) {
    const filters = {
      n: size.value(),
      category: param("category"),
      include_travel: param("travel") ?? false,
    };
    const request = load("similarity/matrix", { ...filters, measure: measure.value() });
    const [matrix, popular] = await wait(request, loadPopular(), loadCharts());
    const { venues } = matrix;
    category.suggest(popular);
    const byName = venues.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)));
    const label = (venue) =>
      [nameOf(venue), venue.category, number(venue.visitors)].filter(Boolean).join(" · ");
    sort.offer([
      ["", "Cluster"],
      ["visitors", "Visitors"],
      ...byName.map((venue) => [sortKey(venue), label(venue)]),
    ]);
    results.hidden = venues.length < 2;
    fill(
      nothing,
      results.hidden && empty("Too few venues", "A matrix takes two. Loosen the filters, or load check-ins."),
    );
    if (results.hidden) return;

    const chosen = venues.findIndex((venue) => sortKey(venue) === sort.value());
    const order = chosen < 0 ? [...venues.keys()] : [chosen, ...mostSimilar(matrix, chosen)];
    if (sort.value() === "visitors") order.sort((a, b) => venues[b].visitors - venues[a].visitors);
    refill(row, rowOf(matrix, order[0]));
    await heatmap.show(matrix, order);
  };
}

function mostSimilar({ similarity }, row) {
  const values = similarity[row];
  return [...values.keys()].filter((column) => column !== row).sort((a, b) => values[b] - values[a]);
}

function rowOf(matrix, row) {
  const { venues, similarity, common } = matrix;
  const columns = [
    ["Venue", (index) => venueCell(venues[index], linkWith({ sort: sortKey(venues[index]) }))],
    ["Similarity", (index) => number(similarity[row][index]), "number"],
    ["Shared", (index) => number(common[row][index]), "number"],
  ];
  const href = linkTo("similar", { venue: venues[row].venue_id, measure: matrix.measure });
  return [
    h(
      "header",
      h("h2", nameOf(venues[row])),
      h("p.note", "The top row. ", h("a", { href }, "See it on the map")),
    ),
    table("The top row", columns, mostSimilar(matrix, row)),
  ];
}
