// The matrix as one image, which stays smooth however many cells it has.

import { createChart, plain, zoomButtons } from "../../parts/chart.js";
import { colourScale, ramp } from "../../parts/colours.js";
import { themeColour } from "../../parts/dom.js";
import { counted, number } from "../../parts/format.js";

export function createHeatmap(onChoose) {
  let matrix = null;
  const chart = createChart("Heatmap of similarities. The table beside it gives any venue's row.", {
    describe: ({ x, y }) => [
      `${matrix.venues[y].title} × ${matrix.venues[x].title}`,
      `Similarity ${number(matrix.similarity[y][x])}`,
      counted(matrix.common[y][x], "shared visitor"),
    ],
    onChoose: ({ y }) => onChoose(matrix.venues[y]),
  });
  chart.element.classList.add("square");

  /** `order` holds the positions of the rows and columns. */
  function show(answer, order) {
    matrix = answer;
    // The diagonal would take the whole colour scale for itself, and says nothing.
    const z = order.map((row) =>
      order.map((column) => (row === column ? null : matrix.similarity[row][column])),
    );
    const signed = matrix.measure === "pearson";
    // Most pairs are barely similar, so the low values get most of the colours.
    const colorscale = signed
      ? colourScale(["#d9730d", themeColour("page"), themeColour("blue")])
      : colourScale([themeColour("page"), ...ramp()]).map(([at, colour]) => [at ** 2, colour]);
    const colorbar = { orientation: "h", thickness: 8, len: 0.6, y: -0.01, yanchor: "top", outlinewidth: 0 };
    // With no gap at all, Plotly takes a shortcut that needs an inline style, which the page's policy forbids.
    const gap = order.length <= 50 ? 1 : 0.001;
    const scale = { colorscale, zmid: signed ? 0 : undefined, colorbar };
    const keys = order.map(String);
    const trace = { type: "heatmap", x: keys, y: keys, z, xgap: gap, ygap: gap, ...scale };

    // On an axis of categories, Plotly names as many as there is room for, and more with each zoom.
    const narrow = chart.element.clientWidth < 600;
    const axis = {
      type: "category",
      labelalias: { ...matrix.venues.map((venue) => plain(venue.label(narrow ? 14 : 28))) },
      fixedrange: false,
      automargin: false,
      showgrid: false,
      ticks: "",
      ticklabelstandoff: 4,
      tickfont: { size: 10 },
    };
    const room = narrow ? 90 : 160;
    const layout = {
      xaxis: { ...axis, side: "top", tickangle: -90 },
      yaxis: { ...axis, autorange: "reversed" },
      margin: { t: room, r: 16, b: 12, l: room },
    };
    return chart.draw([trace], layout, String(order.map((row) => matrix.venues[row].venue_id)));
  }

  return { element: chart.element, tools: zoomButtons(chart, 0), show };
}
