// One similarity map: points on a plane, coloured by a column.

import { createChart, plain } from "../../parts/chart.js";
import { KINDS, colourScale } from "../../parts/colours.js";
import { h, themeColour } from "../../parts/dom.js";
import { shortened } from "../../parts/format.js";

const NAMED_POINTS = 30;
const GLYPHS = ["●", "■", "◆", "▲", "✚", "▼", "✖", "★"]; // the shapes of KINDS

export function valueText(value) {
  return [value ?? "–"].flat().join(", ");
}

export function createPlot(onChoose) {
  let shown = {};
  const chart = createChart("Similarity map. The table of points gives the same information.", {
    describe: ({ customdata: row }) => {
      const { answer, column } = shown;
      const told = answer.columns.filter(
        (each) => each === column || (each.weight && !["name", "ignore"].includes(each.type)),
      );
      return [
        answer.names[row],
        ...told.slice(0, 8).map((each) => `${each.name}: ${valueText(each.values[row])}`),
      ];
    },
    onChoose: ({ customdata: row }) => shown.answer.venues && onChoose(shown.answer.venues[row]),
  });

  function show(answer, column, small) {
    shown = { answer, column };
    const named = !small && answer.names.length <= NAMED_POINTS;
    const trace = ({ rows, marker }) => ({
      mode: named ? "markers+text" : "markers",
      x: rows.map((row) => answer.points[row][0]),
      y: rows.map((row) => answer.points[row][1]),
      text: named ? rows.map((row) => plain(shortened(answer.names[row], 24))) : undefined,
      textposition: "top center",
      cliponaxis: false,
      customdata: rows,
      marker: {
        size: small ? 7 : 10,
        opacity: 0.9,
        line: { color: themeColour("surface"), width: 0.5 },
        ...marker,
      },
    });
    // Only distances mean anything, so the axes carry no numbers and share one scale.
    const axis = { showticklabels: false, fixedrange: small };
    return chart.draw(groups(answer, column).map(trace).reverse(), {
      xaxis: axis,
      yaxis: { ...axis, scaleanchor: "x" },
    });
  }

  return { element: chart.element, show };
}

export function legendOf(answer, column) {
  const key = ({ label, marker }, index) =>
    h(
      "li",
      h("i.glyph", { style: { color: marker.color } }, marker.symbol === "circle-open" ? "○" : GLYPHS[index]),
      label,
    );
  const scale = ({ marker: { color } }) => h("li", Math.min(...color), h("i.ramp"), Math.max(...color));
  return groups(answer, column).map(
    (group, index) => group.label !== null && (group.scaled ? scale : key)(group, index),
  );
}

/** Numbers get a scale. Anything else gets a colour and a shape for each of its commonest values. */
function groups({ points }, column) {
  const all = [...points.keys()];
  if (!column) return [{ label: null, rows: all, marker: KINDS[0] }];
  const { values } = column;
  const filled = all.filter((row) => values[row] !== null);
  const rest = (label, rows) =>
    rows.length
      ? [
          {
            label,
            rows,
            marker: { color: themeColour("backdrop"), symbol: "circle-open", line: { width: 1.2 } },
          },
        ]
      : [];
  if (column.type === "number" && filled.length) {
    const marker = { color: filled.map((row) => values[row]), colorscale: colourScale() };
    return [
      { scaled: true, rows: filled, marker },
      ...rest(
        "No value",
        all.filter((row) => values[row] === null),
      ),
    ];
  }
  const commonest = [...Map.groupBy(filled, (row) => valueText(values[row]))]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, KINDS.length)
    .sort(([a], [b]) => column.order.indexOf(a) - column.order.indexOf(b));
  const taken = new Set(commonest.flatMap(([, rows]) => rows));
  return [
    ...commonest.map(([label, rows], index) => ({ label, rows, marker: KINDS[index] })),
    ...rest(
      "Other",
      all.filter((row) => !taken.has(row)),
    ),
  ];
}
