import { go, linkTo, param, params } from "../../parts/address.js";
import { get, list, remembering, upload, venuePath } from "../../parts/api.js";
import { empty, nothingLoaded, table } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, checkbox, choice, field, segments } from "../../parts/controls.js";
import { fill, h, refill } from "../../parts/dom.js";
import { percent } from "../../parts/format.js";
import { venueCell } from "../../parts/venues.js";
import { columnsTable } from "./columns.js";
import { createPlot, legendOf, valueText } from "./plot.js";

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
const MAX_BYTES = 2 << 20;
const NO_COLUMNS = { colour: null, weight: null, type: null };

export function mount(root) {
  let file = null;
  let uploads = 0;
  const onFile = ({ target }) => {
    file = target.files[0] ?? file;
    go({ ...NO_COLUMNS, upload: (uploads = Date.now()) });
  };
  const picker = field("Table", h("input", { type: "file", onchange: onFile }));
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
    h("div.toolbar", source, picker, fields, checkbox("Label measures side by side", "compare")),
    nothing,
    results,
  );

  const loadVenueMeasures = remembering(venueMeasures);
  const load = remembering((ofTable, options, measures) => {
    const request = (query) =>
      ofTable ? upload("similarity/map", { ...query, name: file.name }, file) : get("similarity/map", query);
    return Promise.all(measures.map((name) => request({ ...options, measure: name })));
  });

  return async function update(wait) {
    const [ofTable, comparing] = [param("source") === "table", Boolean(param("compare"))];
    const [measuresOffered] = await wait(ofTable ? Object.entries(LABEL_MEASURES) : loadVenueMeasures());
    measure.offer(measuresOffered);
    picker.hidden = !ofTable;
    size.element.hidden = ofTable;
    measure.element.hidden = comparing;
    results.hidden = colour.element.hidden = ofTable ? !file : !measuresOffered.length;
    const advice =
      "A CSV, Excel, JSON or Parquet file of up to 2,000 rows and 2 MB. It is not stored, nor part of a link.";
    fill(nothing, results.hidden && (ofTable ? empty("Choose a table", advice) : nothingLoaded()));
    if (results.hidden) return;
    if (ofTable && file.size > MAX_BYTES) {
      throw new Error(`${file.name} is larger than 2 MB. Map it with \`venuerec similarity-map\`.`);
    }

    const overrides = { weight: params().getAll("weight"), type: params().getAll("type") };
    const options = ofTable ? overrides : { ...overrides, n: size.value(), include_travel: false };
    const measures = comparing ? Object.keys(LABEL_MEASURES) : [measure.value()];
    const [answers] = await wait(load(ofTable, options, measures, uploads), loadCharts());
    const [first] = answers;
    const usual = first.columns.find((each) => each.type === "label");
    colour.offer([...new Set([usual, ...first.columns])].filter(Boolean).map(({ name }) => [name]));
    const column = first.columns.find(({ name }) => name === colour.value());

    fill(legend, legendOf(first, column));
    fill(points, pointsTable(answers, column));
    const byVisitors = empty(
      "Placed by shared visitors",
      "Choose a measure by features to weigh the columns.",
    );
    refill(
      side,
      h("header", h("h2", "Columns")),
      first.source === "visitors" ? byVisitors : columnsTable(first.columns),
    );
    plots.classList.toggle("comparing", comparing);
    panes.forEach((pane, index) => (pane.element.hidden = !answers[index]));
    await Promise.all(answers.map((answer, index) => panes[index].show(answer, column, comparing)));
  };
}

/** The first is the default: by features if venues have attributes, since a category alone makes a poor map. */
async function venueMeasures() {
  const [busiest] = await list("venues", { n: 1, include_travel: false });
  if (!busiest) return [];
  const { attributes } = await get(venuePath(busiest.venue_id));
  const by = (basis, measures) =>
    Object.entries(measures).map(([name, label]) => [name, `${label}, by ${basis}`]);
  const { tanimoto, ...others } = MEASURES;
  const kinds = [by("features", LABEL_MEASURES), by("visitors", { tanimoto, ...others })];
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
      h("p.note", small ? `Fit ${percent(answer.fit)}` : `${fit} Drag to zoom; double-click to return.`),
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
