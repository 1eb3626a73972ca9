import { go, linkTo, param, settle } from "../../parts/address.js";
import { isEmpty, nothingLoaded } from "../../parts/advice.js";
import { get, remembering } from "../../parts/api.js";
import { card, empty, table } from "../../parts/blocks.js";
import { categoryFilter } from "../../parts/category.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, button, checkbox, choice } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { facts, kindOf, number } from "../../parts/format.js";
import { toldApart, venueCell, venuesIn } from "../../parts/venues.js";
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
    "Point at a cell for its value. Click a row to sort by its venue. Drag to zoom.",
    heatmap.element,
  );
  picture.firstChild.append(heatmap.tools);
  const results = h("div.with-side.result", picture, row);
  const fields = [measure, size, sort, category].map((control) => control.element);
  root.append(h("div.toolbar", fields, checkbox("Include travel", "travel")), nothing, results);

  const loadPopular = remembering(venuesIn);
  const load = remembering(async (options) => {
    const [matrix, popular] = await Promise.all([get("similarity/matrix", options), loadPopular()]);
    return { ...matrix, venues: toldApart(matrix.venues, popular) };
  });

  return async function update(wait) {
    const [{ filters, remark }] = await wait(category.read());
    const options = { ...filters, n: size.value(), measure: measure.value() };
    options.include_travel ||= Boolean(param("travel"));
    const [matrix] = await wait(load(options), loadCharts());
    const { venues } = matrix;
    const byName = venues.toSorted((a, b) => a.title.localeCompare(b.title, "en", { numeric: true }));
    const label = (venue) => facts(venue.title, kindOf(venue), number(venue.visitors));
    sort.offer([
      ["", "Cluster"],
      ["visitors", "Visitors"],
      ...byName.map((venue) => [sortKey(venue), label(venue)]),
    ]);
    results.hidden = venues.length < 2;
    if (results.hidden) return fill(nothing, (await wait(isEmpty()))[0] ? nothingLoaded() : tooFew(matrix));
    fill(nothing, remark && h("p.note", remark));

    const chosen = venues.findIndex((venue) => sortKey(venue) === sort.value());
    const order = chosen < 0 ? [...venues.keys()] : [chosen, ...mostSimilar(matrix, chosen)];
    if (sort.value() === "visitors") order.sort((a, b) => venues[b].visitors - venues[a].visitors);
    fill(row, rowOf(matrix, order[0]));
    await heatmap.show(matrix, order);
  };
}

function tooFew({ message }) {
  return empty(
    "Too few venues",
    message ?? "A matrix takes two that may be listed.",
    param("category") && button("Any category", { category: null }),
    !param("travel") && !message && button("Include travel", { travel: true }),
  );
}

function mostSimilar({ similarity }, row) {
  const values = similarity[row];
  return [...values.keys()].filter((column) => column !== row).sort((a, b) => values[b] - values[a]);
}

function rowOf(matrix, row) {
  const { venues, similarity, common } = matrix;
  const columns = [
    ["Venue", (index) => venueCell(venues[index], { sort: sortKey(venues[index]) })],
    ["Similarity", (index) => number(similarity[row][index]), "number"],
    ["Shared", (index) => number(common[row][index]), "number"],
  ];
  const href = linkTo("similar", { venue: venues[row].venue_id, measure: matrix.measure });
  return [
    h(
      "header",
      h("h2", venues[row].title),
      h("p.note", "The top row. ", h("a", { href }, "About this venue")),
    ),
    table(`The row of ${venues[row].title}`, columns, mostSimilar(matrix, row)),
  ];
}
