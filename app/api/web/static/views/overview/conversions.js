// How many of the venues that the app showed were then visited, day by day.

import { advice } from "../../parts/advice.js";
import { card, empty, table } from "../../parts/blocks.js";
import { createChart } from "../../parts/chart.js";
import { fill, h, themeColour, unlessSame } from "../../parts/dom.js";
import { date, facts, number, percent } from "../../parts/format.js";

const FIGURES = [
  ["Shown", (row) => number(row.shown), "number"],
  ["Visited", (row) => number(row.visited), "number"],
  ["Rate", (row) => percent(row.rate), "number"],
];
const NONE = 'Have the app post what it displays to `/v1/feedback`, with `"kind": "shown"`.';

// A bare date would be taken for midnight in UTC, which is the day before in America.
const dayText = (day) => date(`${day}T12:00`);
const outcome = ({ visited, shown, rate }) =>
  `${number(visited)} of ${number(shown)} shown venues were visited (${percent(rate)})`;

export function createConversions() {
  const chart = createChart("The share of shown venues that were visited, by day", {
    describe: (point) => point.customdata,
  });
  const [summary, sources, byDay] = [h("div"), h("div"), h("div")];
  const figures = h(
    "div",
    { hidden: true },
    h("div.pair", chart.element, sources),
    h("details", h("summary", "Table of days"), byDay),
  );
  chart.element.classList.add("low");

  function show(report) {
    figures.hidden = !report.shown;
    if (!report.shown) return fill(summary, empty("Nothing has been shown yet", advice(NONE)));
    const days = report.days.filter((day) => day.shown);
    const period = `${dayText(report.since)} to ${dayText(report.until)}`;
    const open =
      days.some((day) => !day.final) && "a hollow point can still rise, as a visit counts for seven days";
    fill(summary, h("p.note.inset", facts(outcome(report), period, open)));
    fill(
      sources,
      table("Conversions by source", [["Source", (row) => row.source], ...FIGURES], report.sources),
    );
    fill(byDay, table("Conversions by day", [["Day", (row) => dayText(row.day)], ...FIGURES], days));
    const trace = {
      mode: "lines+markers",
      x: report.days.map(({ day }) => day),
      y: report.days.map(({ rate }) => rate),
      customdata: report.days.map(
        (day) => day.shown && [dayText(day.day), outcome(day), !day.final && "So far"],
      ),
      line: { color: themeColour("blue"), width: 1.5 },
      marker: {
        size: 7,
        color: report.days.map(({ final }) => themeColour(final ? "blue" : "surface")),
        line: { color: themeColour("blue"), width: 1.5 },
      },
      cliponaxis: false,
    };
    return chart.draw([trace], {
      xaxis: { type: "date", tickformat: "%-d %b", showgrid: false },
      yaxis: { title: "Visited", tickformat: ".1%", rangemode: "tozero" },
    });
  }

  return { element: card("Conversions", null, summary, figures), show: unlessSame(show) };
}
