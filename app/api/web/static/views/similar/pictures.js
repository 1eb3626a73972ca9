// Three pictures of one list of similar venues: a map, a treemap, and similarity against distance.

import { createChart, plain } from "../../parts/chart.js";
import { inkOn, shade } from "../../parts/colours.js";
import { h, themeColour } from "../../parts/dom.js";
import { counted, distance, kindOf, number, shortened } from "../../parts/format.js";
import { createMap, withoutOutliers } from "../../parts/map.js";
import { venuesIn } from "../../parts/venues.js";

/** Sizes and colours span the list's own range: by log-likelihood, the best venues are all close to 1. */
export function scaleOf(ranked) {
  const [most, least] = [0, -1].map((end) => ranked.at(end)?.similarity ?? 0);
  const share = (venue) => (most > least ? (venue.similarity - least) / (most - least) : 1);
  return { least, most, share };
}

export function createPictures(service, onChoose) {
  let shown = [];
  const events = {
    // A point is a venue, a category of the treemap, or the frame that Plotly puts around the categories.
    describe: ({ customdata: data }) => (shown[data] ? describe(shown[data]) : data && [data.category]),
    onChoose: (point) => shown[point.customdata] && onChoose(shown[point.customdata]),
  };
  const map = createMap("Map of similar venues", { service, venuesIn, onBackdrop: onChoose });
  const treemap = createChart("Treemap of the listed venues, by category", events);
  const scatter = createChart("The listed venues' similarity against their distance", events);

  function showMap(reference, venues, scale) {
    const pins = venues.map((venue) => {
      const share = scale.share(venue);
      const size = `${11 + 19 * share}px`;
      const icon = h("i.pin.scaled", { style: { width: size, height: size, background: shade(share) } });
      return { place: venue, icon, layer: share / 2, tip: describe(venue), onChoose: () => onChoose(venue) };
    });
    const centre = {
      place: reference,
      icon: h("i.pin.reference"),
      layer: 1,
      tip: [reference.title, "The reference"],
    };
    const keys = [
      [h("i.pin.visited"), "Reference"],
      [`Similarity ${number(scale.least)}`, h("i.ramp"), number(scale.most)],
    ];
    map.show([centre, ...pins], keys);
    map.frame(reference.venue_id, [reference, ...withoutOutliers(venues)]);
  }

  function showCharts(venues, scale) {
    shown = venues;
    const colours = venues.map((venue) => shade(scale.share(venue)));
    const axes = {
      xaxis: { title: "Distance (km)", rangemode: "tozero" },
      yaxis: { title: "Similarity" },
    };
    return Promise.all([
      treemap.draw([tiling(venues, colours)], {
        margin: { t: 0, r: 8, b: 8, l: 8 },
        uniformtext: { minsize: 9, mode: "hide" },
      }),
      scatter.draw([cloud(venues, colours)], axes),
    ]);
  }

  return { map, treemap, scatter, showMap, showCharts };
}

function describe(venue) {
  const figures = `Similarity ${number(venue.similarity)} · ${counted(venue.common, "shared visitor")}`;
  return [
    venue.title,
    kindOf(venue),
    figures,
    venue.distance_km !== null && `${distance(venue.distance_km)} away`,
  ];
}

function tiling(venues, colours) {
  const categoryOf = (venue) => venue.category ?? "No category";
  const categories = [...new Set(venues.map(categoryOf))];
  const words = (venue) => shortened(venue.title, 26).match(/\S.{0,10}(?=\s|$)|\S+/gu) ?? [];
  return {
    type: "treemap",
    ids: [...venues.map((_, index) => `v${index}`), ...categories.map((_, index) => `c${index}`)],
    parents: [
      ...venues.map((venue) => `c${categories.indexOf(categoryOf(venue))}`),
      ...categories.map(() => ""),
    ],
    labels: [...venues.map((venue) => words(venue).map(plain).join("<br>")), ...categories.map(plain)],
    values: [...venues.map((venue) => venue.similarity), ...categories.map(() => 0)],
    customdata: [...venues.keys(), ...categories.map((category) => ({ category }))],
    marker: {
      colors: [...colours, ...categories.map(() => themeColour("page"))],
      line: { color: themeColour("surface"), width: 1 },
      pad: { t: 18, r: 1, b: 1, l: 1 },
      cornerradius: 3,
    },
    textfont: { size: 11, color: [...colours.map(inkOn), ...categories.map(() => themeColour("muted"))] },
    textinfo: "label",
    tiling: { pad: 2 },
    pathbar: { visible: false },
  };
}

function cloud(venues, colours) {
  return {
    mode: "markers",
    x: venues.map((venue) => venue.distance_km),
    y: venues.map((venue) => venue.similarity),
    customdata: [...venues.keys()],
    cliponaxis: false,
    marker: { size: 10, color: colours, line: { color: themeColour("muted"), width: 0.5 } },
  };
}
