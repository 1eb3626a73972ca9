// A map's pins, moved apart where they would overlap, and the lines between them.

import { hideCrowded, spread } from "./crowding.js";
import { debounced, themeColour } from "./dom.js";
import { hideTip, showTip } from "./tip.js";

const MOST_SPREAD = 400; // more would only fill the map

export const isLocated = (place) => place.latitude !== null;
export const positionOf = (place) => [place.latitude, place.longitude];

export function addPins(map) {
  const [stems, markers, lines] = [0, 1, 2].map(() => L.layerGroup().addTo(map));
  let shown = [];
  let linked = [];
  map.on(
    "zoomend resize",
    debounced(() => map.getContainer().isConnected && arrange(), 0),
  );

  /** A pin is `{place, icon, tip, layer, onChoose}`. A higher layer lies on top, and is the last to give way. */
  function show(pins) {
    markers.clearLayers();
    shown = pins
      .toSorted((a, b) => (b.layer ?? 0) - (a.layer ?? 0))
      .map(({ place, icon, tip, layer = 0, onChoose }) => {
        const marker = markerAt(place, icon, { keyboard: false, zIndexOffset: layer * 1000 }).addTo(markers);
        explain(marker, tip, onChoose);
        return { place, marker };
      });
    const widthOf = ({ marker }) => marker.getElement().querySelector(".pin").offsetWidth;
    for (const pin of shown.slice(0, MOST_SPREAD)) pin.radius = Math.max(widthOf(pin), 13) / 2;
    arrange();
  }

  /** A pin that has been moved keeps a stem to its true place. */
  function arrange() {
    const pins = shown.slice(0, MOST_SPREAD);
    const discs = pins.map(({ place, radius }) => ({
      ...map.latLngToContainerPoint(positionOf(place)),
      radius,
    }));
    const style = { color: themeColour("muted"), weight: 1, opacity: 0.7, interactive: false };
    stems.clearLayers();
    spread(discs, fixedDiscs(), map.getSize()).forEach(({ x, y }, index) => {
      const { place, marker } = pins[index];
      const moved = x !== discs[index].x || y !== discs[index].y;
      marker.setLatLng(moved ? map.containerPointToLatLng([x, y]) : positionOf(place));
      if (moved) L.polyline([positionOf(place), marker.getLatLng()], style).addTo(stems);
    });
    connect(...linked);
  }

  /** Markers that are not ours to move. */
  function fixedDiscs() {
    const origin = map.getContainer().getBoundingClientRect();
    return [...map.getContainer().querySelectorAll(".leaflet-marker-draggable .pin")].map((pin) => {
      const { x, y, width, height } = pin.getBoundingClientRect();
      return { x: x + width / 2 - origin.x, y: y + height / 2 - origin.y, radius: pin.offsetWidth / 2 };
    });
  }

  /** Draws lines from the first place to the others. */
  function connect(...places) {
    linked = places;
    const [from, ...others] = places.map((place) =>
      shown.find((pin) => pin.place === place)?.marker.getLatLng(),
    );
    const style = { color: themeColour("ink"), weight: 1.5, dashArray: "4 5", interactive: false };
    lines.clearLayers();
    for (const other of from ? others.filter(Boolean) : []) L.polyline([from, other], style).addTo(lines);
    const all = (selector) => [...map.getContainer().querySelectorAll(selector)];
    hideCrowded([...all(".lit:not(.visited) + .label"), ...all(".lit.visited + .label")], all(".pin.lit"));
  }

  return { show, connect, places: () => shown.map((pin) => pin.place) };
}

export function markerAt(place, icon, options) {
  return L.marker(positionOf(place), {
    icon: L.divIcon({ html: icon, className: "anchor", iconSize: [0, 0] }),
    ...options,
  });
}

/** Only the layer under the pointer takes the popup with it, since the backdrop is redrawn at any moment. */
export function explain(layer, tip, onChoose) {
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
