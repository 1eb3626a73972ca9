// A Leaflet map. Other venues are its backdrop, so that it shows the shape of a city even with no tiles.

import { debounced, fill, h, themeColour } from "./dom.js";
import { nameOf } from "./format.js";
import { hideTip, showTip } from "./tip.js";

export const isLocated = (place) => place.latitude !== null;
export const positionOf = (place) => [place.latitude, place.longitude];

/** `venuesIn(bbox)` supplies the backdrop, and `onBackdrop(venue)` hears clicks on it. */
export function createMap(label, { tiles, venuesIn, onBackdrop }) {
  const canvas = h("div.canvas", {
    role: "application",
    "aria-label": `${label}. Arrow keys pan; plus and minus zoom.`,
  });
  const legend = h("ul.legend");
  const tools = h("div.tools", h("button", { onclick: () => fit() }, "Fit"));
  const element = h("div.map", canvas, tools, legend, tiles && h("p.credit", tiles.credit));
  // Leaflet's zoom animation outlives a map that is removed in the middle of it.
  const options = {
    attributionControl: false,
    zoomAnimation: false,
    zoomSnap: 0.25,
    minZoom: 1,
    maxZoom: 19,
  };
  const map = L.map(canvas, { ...options, renderer: L.canvas({ tolerance: 5 }) }).setView([20, 0], 1);
  const [backdrop, pins, lines] = [0, 1, 2].map(() => L.layerGroup().addTo(map));
  let subjects = [];

  if (tiles) L.tileLayer(tiles.url, { maxZoom: 19 }).addTo(map);
  L.control.scale({ imperial: false, position: "bottomright" }).addTo(map);
  const resizes = new ResizeObserver(() => canvas.clientWidth && map.invalidateSize());
  resizes.observe(canvas);
  element.addEventListener("dispose", () => {
    resizes.disconnect();
    map.remove();
  });
  map.on("movestart", hideTip).on("moveend", debounced(drawBackdrop));
  map.on(
    "zoomend",
    debounced(() => hideCrowdedLabels(element), 0),
  );

  async function drawBackdrop() {
    if (!element.isConnected) return;
    const area = bbox();
    const venues = await venuesIn(area).catch(() => []); // the view reports an outage; this is only scenery
    if (!element.isConnected || area !== bbox()) return;
    const style = {
      radius: canvas.clientWidth < 500 ? 1.8 : 2.5,
      stroke: false,
      fillColor: themeColour("backdrop"),
      fillOpacity: 0.55,
    };
    backdrop.clearLayers();
    for (const venue of venues.filter(isLocated)) {
      const dot = L.circleMarker(positionOf(venue), style).addTo(backdrop);
      explain(dot, [nameOf(venue), venue.category], () => onBackdrop?.(venue));
    }
    element.dataset.backdrop = venues.length;
  }

  /** What is in view, as the API's `west,south,east,north`. */
  function bbox() {
    const bounds = map.getBounds();
    const edges = [bounds.getWest(), bounds.getEast()];
    const [west, east] =
      edges[1] - edges[0] < 360 ? edges.map((x) => L.Util.wrapNum(x, [-180, 180], true)) : [-180, 180];
    return [west, Math.max(bounds.getSouth(), -90), east, Math.min(bounds.getNorth(), 90)]
      .map((x) => x.toFixed(5))
      .join();
  }

  /** A pin is `{place, icon, tip, layer, onChoose}`; a higher layer lies on top. Lists serve the keyboard. */
  function show(newPins, keys) {
    const located = newPins.filter((pin) => isLocated(pin.place));
    subjects = located.map((pin) => L.latLng(positionOf(pin.place)));
    pins.clearLayers();
    for (const { place, icon, tip, layer = 0, onChoose } of located) {
      const look = L.divIcon({ html: icon, className: "anchor", iconSize: [0, 0] });
      const marker = L.marker(positionOf(place), { icon: look, keyboard: false, zIndexOffset: layer * 1000 });
      explain(marker.addTo(pins), tip, onChoose);
    }
    const unplaced = newPins.length - located.length;
    const key = ([symbol, ...text]) => h("li", symbol, text);
    fill(
      legend,
      [...keys, [h("i.pin.other"), "Other venues"]].map(key),
      unplaced > 0 && h("li", `${unplaced} with no location`),
    );
  }

  function connect(from, others) {
    lines.clearLayers();
    const style = { color: themeColour("ink"), weight: 1.5, dashArray: "4 5", interactive: false };
    for (const other of from && isLocated(from) ? others.filter(isLocated) : []) {
      L.polyline([positionOf(from), positionOf(other)], style).addTo(lines);
    }
    hideCrowdedLabels(element);
  }

  function fit(points = withoutOutliers(subjects), padding = 56) {
    map.invalidateSize();
    if (points.length) map.fitBounds(points, { padding: [padding, padding], maxZoom: 17, animate: false });
  }

  function fitBox(box) {
    const [west, south, east, north] = box.split(",").map(Number);
    if (box !== bbox())
      fit(
        [
          [south, west],
          [north, east < west ? east + 360 : east],
        ],
        0,
      );
  }

  const frame = (places) =>
    fit(withoutOutliers(places.filter(isLocated).map((place) => L.latLng(positionOf(place)))));
  return { element, tools, show, connect, bbox, fit: () => fit(), fitBox, frame };
}

/** Only the layer under the pointer takes the popup with it, since the backdrop is redrawn at any moment. */
function explain(layer, tip, onChoose) {
  layer.on("mouseover", (event) => {
    showTip(event.originalEvent, tip);
    layer.on("remove", hideTip);
  });
  layer.on("mouseout", () => {
    hideTip();
    layer.off("remove", hideTip);
  });
  layer.on("click", () => onChoose?.());
}

function hideCrowdedLabels(element) {
  const taken = [...element.querySelectorAll(".pin.lit")].map((pin) => pin.getBoundingClientRect());
  const labels = [
    ...element.querySelectorAll(".lit:not(.visited) + .label"),
    ...element.querySelectorAll(".lit.visited + .label"),
  ];
  for (const label of labels) {
    const box = label.getBoundingClientRect();
    const overlaps = (other) =>
      box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (!label.classList.toggle("crowded", taken.some(overlaps))) taken.push(box);
  }
}

/** One trip abroad must not shrink a whole city to a dot. */
function withoutOutliers(points) {
  if (points.length < 5) return points;
  const quantile = (values, share) =>
    values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
  const centre = ["lat", "lng"].map((axis) =>
    quantile(
      points.map((point) => point[axis]),
      0.5,
    ),
  );
  const reach =
    4 *
    quantile(
      points.map((point) => point.distanceTo(centre)),
      0.8,
    );
  return points.filter((point) => point.distanceTo(centre) <= reach);
}
