// Estimates as dots, with their 95% intervals as whiskers.

import { createChart, plain } from "../../parts/chart.js";
import { KINDS } from "../../parts/colours.js";
import { themeColour } from "../../parts/dom.js";
import { interval, number, shortened } from "../../parts/format.js";

/** A series is `{name, points}`, and a point is `{label, estimate}`. */
export function createIntervalChart(label, format = number) {
  const chart = createChart(label, { describe: (point) => point.customdata });
  chart.element.classList.add("low");

  function show(series, xaxis) {
    const labels = [...new Set(series.flatMap(({ points }) => points.map((point) => point.label)))];
    const trace = ({ name, points }, index) => {
      const reach = (end) =>
        points.map(({ estimate }) => Math.abs((estimate[end] ?? estimate.value) - estimate.value));
      const kind = series.length > 1 ? KINDS[index % KINDS.length] : { color: themeColour("ink") };
      return {
        name: plain(name),
        mode: "markers",
        x: points.map(({ estimate }) => estimate.value),
        y: points.map((point) => labels.indexOf(point.label) + (0.7 * (index + 0.5)) / series.length - 0.35),
        error_x: {
          array: reach("high"),
          arrayminus: reach("low"),
          color: kind.color,
          thickness: 1.5,
          width: 0,
        },
        customdata: points.map((point) => [point.label, name, interval(point.estimate, format)]),
        marker: { size: 9, ...kind },
        cliponaxis: false,
      };
    };
    return chart.draw(series.map(trace), {
      xaxis: { rangemode: "tozero", ...xaxis },
      yaxis: {
        tickvals: [...labels.keys()],
        ticktext: labels.map((each) => plain(shortened(each, 20))),
        range: [labels.length - 0.5, -0.5],
        showgrid: false,
        ticklabelstandoff: 8,
      },
      showlegend: series.length > 1,
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
    });
  }

  return { element: chart.element, show };
}
