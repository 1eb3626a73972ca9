// One similarity map: points on a plane, coloured by a column.

import { createChart, plain, zoomButtons } from "../../parts/chart.js";
import { KINDS, colourScale } from "../../parts/colours.js";
import { hideCrowded } from "../../parts/crowding.js";
import { h, themeColour } from "../../parts/dom.js";
import { shortened } from "../../parts/format.js";

const MOST_NAMED = 500; // spots; measuring more names would make zooming slow
const ALL_NAMED = 30; // spots; among more, a name gives way to points as well as to other names
const MOST_TOLD = 8;
const GLYPHS = ["●", "■", "◆", "▲", "✚", "▼", "✖", "★"]; // the shapes of KINDS

export function valueText(value) {
  return [value ?? "–"].flat().join(", ");
}

export function createPlot(onChoose) {
  let shown = {};
  const chart = createChart("Similarity map. The table of points gives the same information.", {
    describe: ({ customdata: row }) => {
      const { answer, column, spots } = shown;
      const told = answer.columns.filter(
        (each) => each === column || (each.weight && !["name", "ignore"].includes(each.type)),
      );
      const others = spots.find((rows) => rows.includes(row)).filter((each) => each !== row);
      const names = others.slice(0, MOST_TOLD).map((each) => answer.names[each]);
      return [
        answer.names[row],
        ...told.slice(0, MOST_TOLD).map((each) => `${each.name}: ${valueText(each.values[row])}`),
        others.length > 0 &&
          `${others.length} more on this spot: ${names.join(", ")}${others.length > MOST_TOLD ? ", …" : ""}`,
      ];
    },
    onChoose: ({ customdata: row }) => shown.answer.venues && onChoose(shown.answer.venues[row]),
    onDrawn: () => {
      const all = (selector) => [...chart.element.querySelectorAll(selector)];
      const [labels, stacks] = [all(".textpoint text"), shown.spots.filter((rows) => rows.length > 1).length];
      const points = shown.spots.length > ALL_NAMED ? all(".point") : [];
      hideCrowded(labels.slice(0, stacks), []); // a count matters more than the points that it covers
      const counts = labels.slice(0, stacks).filter((label) => !label.matches(".crowded"));
      hideCrowded(labels.slice(stacks), [...counts, ...points]);
    },
  });

  function show(answer, column, small) {
    const { points, names } = answer;
    const spots = [
      ...Map.groupBy(points.keys(), (row) => String(points[row].map((x) => Math.round(x * 1e6)))).values(),
    ];
    shown = { answer, column, spots };
    const at = (rows) => ({ x: rows.map((row) => points[row][0]), y: rows.map((row) => points[row][1]) });
    const trace = ({ rows, marker }) => ({
      mode: "markers",
      ...at(rows),
      customdata: rows,
      marker: {
        size: small ? 7 : 10,
        opacity: 0.9,
        line: { color: themeColour("surface"), width: 0.5 },
        ...marker,
      },
    });
    // The fullest spots come first, and so keep their labels where there is no room for all.
    const named = !small && spots.length <= MOST_NAMED;
    const labelled = spots.filter((rows) => named || rows.length > 1).sort((a, b) => b.length - a.length);
    const label = ([row, ...others]) =>
      named
        ? plain(shortened(names[row], chart.element.clientWidth < 600 ? 10 : 24)) +
          (others.length ? ` +${others.length}` : "")
        : `×${others.length + 1}`;
    const labels = {
      mode: "text",
      ...at(labelled.map(([row]) => row)),
      text: labelled.map(label),
      textposition: "top center",
      textfont: { size: 11 },
      cliponaxis: false,
      hoverinfo: "skip",
    };
    // Only distances mean anything, so the axes carry no numbers and share one scale.
    const axis = { showticklabels: false, fixedrange: small };
    const layout = { xaxis: axis, yaxis: { ...axis, scaleanchor: "x" } };
    return chart.draw(
      [...groups(answer, column).map(trace).reverse(), labels],
      layout,
      String([small, points]),
    );
  }

  return { element: chart.element, tools: zoomButtons(chart), show };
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
  const { values, labels } = column;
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
  const commonest = [...Map.groupBy(filled, (row) => labels[row])]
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
