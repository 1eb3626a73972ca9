// The matrix as one image, which stays smooth however many cells it has.

import { createChart, plain } from "../../parts/chart.js";
import { colourScale, ramp } from "../../parts/colours.js";
import { themeColour } from "../../parts/dom.js";
import { counted, nameOf, number, shortened } from "../../parts/format.js";

const LABEL_PIXELS = 11; // rows lower than this go unnamed

export function createHeatmap(onChoose) {
  let matrix = null;
  let order = [];
  const chart = createChart("Heatmap of similarities. The table beside it gives any venue's row.", {
    describe: ({ x, y }) => [
      `${nameOf(matrix.venues[order[y]])} × ${nameOf(matrix.venues[order[x]])}`,
      `Similarity ${number(matrix.similarity[order[y]][order[x]])}`,
      counted(matrix.common[order[y]][order[x]], "shared visitor"),
    ],
    onChoose: ({ y }) => onChoose(matrix.venues[order[y]]),
  });
  chart.element.classList.add("square");

  /** `positions` orders the rows and columns. */
  function show(answer, positions) {
    [matrix, order] = [answer, positions];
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
    const trace = { type: "heatmap", z, xgap: gap, ygap: gap, ...scale };

    const { clientWidth: width, clientHeight: height } = chart.element;
    const ticktext = order.map((index) =>
      plain(shortened(nameOf(matrix.venues[index]), width < 600 ? 12 : 22)),
    );
    const axis = (room) => ({
      showgrid: false,
      ticks: "",
      ticklabelstandoff: 4,
      showticklabels: room / order.length >= LABEL_PIXELS,
      tickvals: [...order.keys()],
      ticktext,
      tickfont: { size: 10 },
    });
    return chart.draw([trace], {
      xaxis: { ...axis(width - 110), side: "top", tickangle: -90 },
      yaxis: { ...axis(height - 160), autorange: "reversed" },
    });
  }

  return { element: chart.element, show };
}
