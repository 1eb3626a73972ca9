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
    const z = order.map((row) => order.map((column) => (row === column ? null : matrix.similarity[row][column])));
    const signed = matrix.measure === "pearson";
    const colours = signed ? ["#b35806", themeColour("surface"), ramp().at(-2)] : [themeColour("surface"), ...ramp()];
    const colorbar = { orientation: "h", thickness: 8, len: 0.6, y: -0.01, yanchor: "top", outlinewidth: 0 };
    const trace = { type: "heatmap", z, colorscale: colourScale(colours), zmid: signed ? 0 : undefined, colorbar };

    const { clientWidth: width, clientHeight: height } = chart.element;
    const ticktext = order.map((index) => plain(shortened(nameOf(matrix.venues[index]), width < 600 ? 12 : 22)));
    const axis = (room) => ({
      showgrid: false,
      ticks: "",
      showticklabels: room / order.length >= LABEL_PIXELS,
      tickvals: [...order.keys()],
      ticktext,
      tickfont: { size: 10 },
    });
    return chart.draw([trace], {
      xaxis: { ...axis(width - 130), side: "top", tickangle: -90 },
      yaxis: { ...axis(height - 160), autorange: "reversed" },
      plot_bgcolor: themeColour("line"),
    });
  }

  return { element: chart.element, show };
}
