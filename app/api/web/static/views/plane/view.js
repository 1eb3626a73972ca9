import { linkTo, param, params } from "../../parts/address.js";
import { isEmpty, nothingLoaded } from "../../parts/advice.js";
import { get, remembering, venuePath } from "../../parts/api.js";
import { empty, table } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, checkbox, choice, segments } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { percent } from "../../parts/format.js";
import { busiestVenues, venueCell } from "../../parts/venues.js";
import { NO_COLUMNS, columnsTable } from "./columns.js";
import { createPlot, legendOf, valueText } from "./plot.js";
import { createUpload } from "./upload.js";

export const title = "Similarity map";
export const purpose = "Venues, or the rows of any table, placed so that similar ones lie close together.";

const LABEL_MEASURES = {
  overlap: "Overlap",
  eskin: "Eskin",
  iof: "IOF",
  goodall: "Goodall",
  goodall1: "Goodall 1",
  lin: "Lin",
};
const TABLES =
  "A CSV, Excel, JSON or Parquet file of up to 2,000 rows and 2 MB. It is not stored, nor part of a link.";

export function mount(root) {
  const upload = createUpload();
  const size = choice("Venues", "n", [["200"], ["30"], ["100"], ["500"]], NO_COLUMNS);
  const measure = choice("Measure", "measure");
  const colour = choice("Colour by", "colour");
  const source = segments(
    "What to map",
    "source",
    [
      ["", "Venues"],
      ["table", "Your table"],
    ],
    { ...NO_COLUMNS, measure: null },
  );
  const panes = Object.keys(LABEL_MEASURES).map(createPane);
  const plots = h(
    "div.plots",
    panes.map((pane) => pane.element),
  );
  const [legend, points, side, nothing] = [h("ul.legend"), h("div"), h("section.card.side"), h("div.result")];
  const picture = h(
    "section.card.result",
    plots,
    legend,
    h("details", h("summary", "Table of points"), points),
  );
  const results = h("div.with-side", picture, side);
  const fields = [size, measure, colour].map((control) => control.element);
  root.append(
    h("div.toolbar", source, upload.element, fields, checkbox("Label measures side by side", "compare")),
    nothing,
    results,
  );

  const loadVenueMeasures = remembering(venueMeasures);
  const load = remembering((file, options, measures) => {
    const request = file ? upload.map : (query) => get("similarity/map", query);
    return Promise.all(measures.map((name) => request({ ...options, measure: name })));
  });
  let drawn = {};

  function showColumns({ source: basis, columns }) {
    const byVisitors = empty(
      "Placed by shared visitors",
      "To weigh the columns, choose a Measure by features.",
    );
    fill(side, h("header", h("h2", "Columns")), basis === "visitors" ? byVisitors : columnsTable(columns));
  }

  return async function update(wait) {
    const [ofTable, comparing] = [param("source") === "table", Boolean(param("compare"))];
    const [measuresOffered] = await wait(ofTable ? Object.entries(LABEL_MEASURES) : loadVenueMeasures());
    const file = ofTable && upload.show();
    measure.offer(measuresOffered);
    upload.element.hidden = !ofTable;
    size.element.hidden = ofTable;
    measure.element.hidden = comparing || !measuresOffered.length;
    results.hidden = colour.element.hidden = file !== drawn.file;
    if (ofTable && !file) return fill(nothing, empty("No table yet", TABLES));
    if (!measuresOffered.length) {
      const tooFew = empty("Too few venues", "A map takes two that may be listed.");
      return fill(nothing, (await wait(isEmpty()))[0] ? nothingLoaded() : tooFew);
    }
    fill(nothing);
    if (!results.hidden) showColumns(drawn.first);

    const overrides = Object.fromEntries(
      ["weight", "type", "order"].map((name) => [name, params().getAll(name)]),
    );
    const options = ofTable ? overrides : { ...overrides, n: size.value(), include_travel: false };
    const measures = comparing ? Object.keys(LABEL_MEASURES) : [measure.value()];
    const [answers] = await wait(load(file, options, measures), loadCharts());
    const [first] = answers;
    drawn = { file, first };
    results.hidden = colour.element.hidden = false;
    const usual = first.columns.find((each) => each.type === "label");
    colour.offer([...new Set([usual, ...first.columns])].filter(Boolean).map(({ name }) => [name]));
    const column = first.columns.find(({ name }) => name === colour.value());

    fill(legend, legendOf(first, column));
    fill(points, pointsTable(answers, column));
    showColumns(first);
    plots.classList.toggle("comparing", comparing);
    panes.forEach((pane, index) => (pane.element.hidden = !answers[index]));
    await Promise.all(answers.map((answer, index) => panes[index].show(answer, column, comparing)));
  };
}

/** The first is the default: by features if venues have attributes, since a category alone makes a poor map. */
async function venueMeasures() {
  const [busiest, second] = await busiestVenues(2);
  if (!second) return [];
  const { attributes } = await get(venuePath(busiest.venue_id));
  const by = (basis, measures) =>
    Object.entries(measures).map(([name, label]) => [name, `${label}, by ${basis}`]);
  const kinds = [by("features", LABEL_MEASURES), by("visitors", MEASURES)];
  return (Object.keys(attributes).length > 1 ? kinds : kinds.reverse()).flat();
}

function createPane() {
  const plot = createPlot((venue) => (location.hash = linkTo("similar", { venue: venue.venue_id })));
  const header = h("header");
  const show = (answer, column, small) => {
    const fit = `The plane keeps ${percent(answer.fit)} of the differences.`;
    const name = LABEL_MEASURES[answer.measure] ?? MEASURES[answer.measure];
    fill(
      header,
      h("h2", name),
      h("p.note", small ? `Fit ${percent(answer.fit)}` : `${fit} Drag to zoom, which shows more names.`),
      !small && plot.tools,
    );
    return plot.show(answer, column, small);
  };
  return { element: h("section", { hidden: true }, header, plot.element), show };
}

function pointsTable(answers, column) {
  const [{ names, venues }] = answers;
  const position = ({ measure, points }) => [
    `${measure} x, y`,
    (row) => points[row].map((x) => x.toFixed(3)).join(", "),
    "number",
  ];
  const columns = [
    ["Name", (row) => (venues ? venueCell(venues[row]) : names[row])],
    ...(column ? [[column.name, (row) => valueText(column.values[row])]] : []),
    ...answers.map(position),
  ];
  return table("Points", columns, [...names.keys()]);
}
