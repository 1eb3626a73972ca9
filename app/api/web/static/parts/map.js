// A Leaflet map. Other venues are its backdrop, so that it shows the shape of a city even with no tiles.

import { DARK, debounced, fill, h, themeColour } from "./dom.js";
import { kindOf } from "./format.js";
import { pointerReleased } from "./interaction.js";
import { addPins, explain, isLocated, positionOf } from "./pins.js";
import { addStreets } from "./streets.js";
import { hideTip } from "./tip.js";

const CLOSEST = 17; // zoom that the map takes by itself
// Leaflet's zoom animation outlives a map that is removed in the middle of it.
const OPTIONS = { attributionControl: false, zoomAnimation: false, zoomSnap: 0.25, minZoom: 1, maxZoom: 19 };

/** `service` names the tiles, `venuesIn(bbox)` supplies the backdrop, and `onBackdrop(venue)` hears clicks on it. */
export function createMap(label, { service, venuesIn, onBackdrop }) {
  const canvas = h("div.canvas", {
    role: "application",
    "aria-label": `${label}. Arrow keys pan; plus and minus zoom.`,
  });
  const map = L.map(canvas, { ...OPTIONS, renderer: L.canvas({ tolerance: 5 }) }).setView([20, 0], 1);
  const backdrop = L.layerGroup().addTo(map);
  const pins = addPins(map);
  const { credit, toggle } = addStreets(map, service);
  const [legend, beyond] = [h("ul.legend"), h("p.beyond")];
  const tools = h("div.tools", toggle, h("button", { onclick: () => fit(pins.places()) }, "Fit"));
  const element = h("div.map", canvas, h("div.corner", credit, beyond), h("footer", legend, tools));
  let framed = {};
  let moved = false; // by the viewer, since it was last framed

  L.control.scale({ imperial: false, position: "bottomright" }).addTo(map);
  const resizes = new ResizeObserver(() => canvas.clientWidth && keepingMoved(() => map.invalidateSize()));
  resizes.observe(canvas);
  DARK.addEventListener("change", drawBackdrop);
  element.addEventListener("dispose", () => {
    DARK.removeEventListener("change", drawBackdrop);
    resizes.disconnect();
    map.remove();
  });
  map.on("movestart", hideTip).on("moveend", debounced(drawBackdrop));
  map.on("moveend", () => {
    moved = true;
    countBeyond();
  });

  function keepingMoved(work) {
    const before = moved;
    work();
    moved = before;
  }

  async function drawBackdrop() {
    if (!element.isConnected) return;
    const area = bbox();
    const venues = await venuesIn(area).catch(() => []); // the view reports an outage; this is only scenery
    await pointerReleased();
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
      explain(dot, [venue.title, kindOf(venue)], () => onBackdrop?.(venue));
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

  /** `keys` are the legend's pairs of symbol and text. Lists, not pins, serve the keyboard. */
  function show(all, keys) {
    const located = all.filter((pin) => isLocated(pin.place));
    const unplaced = all.length - located.length;
    fill(
      legend,
      [...keys, [h("i.pin.other"), "Other venues"]].map((key) => h("li", key)),
      unplaced > 0 && h("li", `${unplaced} with no location`),
    );
    pins.show(located);
    countBeyond();
  }

  function countBeyond() {
    const count = pins.places().filter((place) => !map.getBounds().contains(positionOf(place))).length;
    fill(beyond, count > 0 && `${count} out of view`);
  }

  function fit(places, padding = 44) {
    const points = places.filter(isLocated).map(positionOf);
    map.invalidateSize();
    if (points.length)
      map.fitBounds(points, { padding: [padding, padding], maxZoom: CLOSEST, animate: false });
  }

  /** Shows the places, unless the viewer has moved the map since it was last framed for the same `subject`. */
  function frame(subject, places, padding) {
    const area = JSON.stringify(places.map(positionOf));
    if (subject === framed.subject && (moved || area === framed.area)) return;
    fit(places, padding);
    [framed, moved] = [{ subject, area }, false];
  }

  /** Moves only if some place is out of view, or they are too close together to tell apart. */
  function reveal(places) {
    const points = places.filter(isLocated).map(positionOf);
    if (!points.length) return;
    const inView = map.getBounds().pad(-0.05).contains(L.latLngBounds(points));
    if (!inView || Math.min(map.getBoundsZoom(points), CLOSEST) > map.getZoom() + 2) fit(places);
  }

  function frameBox(box) {
    const [west, south, east, north] = box.split(",").map(Number);
    const corners = [
      { latitude: south, longitude: west },
      { latitude: north, longitude: east < west ? east + 360 : east },
    ];
    if (box === bbox()) framed = { subject: box };
    else frame(box, corners, 0);
  }

  return { element, leaflet: map, tools, show, connect: pins.connect, bbox, reveal, frame, frameBox };
}

/** One trip abroad must not shrink a whole city to a dot. */
export function withoutOutliers(places) {
  const located = places.filter(isLocated);
  if (located.length < 5) return located;
  const quantile = (values, share) =>
    values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
  const centre = L.latLng(
    ["latitude", "longitude"].map((axis) =>
      quantile(
        located.map((place) => place[axis]),
        0.5,
      ),
    ),
  );
  const metres = located.map((place) => centre.distanceTo(positionOf(place)));
  const reach = 3 * quantile(metres, 0.8);
  return located.filter((_, index) => metres[index] <= reach);
}
