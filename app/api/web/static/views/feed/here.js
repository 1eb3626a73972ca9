// The pin for where the user stands, which the address holds as `near`.

import { adjust, param } from "../../parts/address.js";
import { h, throttled } from "../../parts/dom.js";
import { markerAt, positionOf } from "../../parts/pins.js";

export function nearText(place) {
  return positionOf(place)
    .map((degrees) => degrees.toFixed(5))
    .join();
}

export function addHere(map) {
  const marker = markerAt(
    { latitude: 0, longitude: 0 },
    h("i.pin.here", { title: "Drag to where you are" }),
    {
      draggable: true,
      keyboard: false,
      zIndexOffset: 10_000,
    },
  );
  const moveTo = (position) => {
    const { lat: latitude, lng: longitude } = position.wrap();
    if (map.element.isConnected) adjust({ near: nearText({ latitude, longitude }) });
  };
  let dragging = false;
  marker.on("dragstart", () => (dragging = true)).on("dragend", () => (dragging = false));
  marker
    .on(
      "drag",
      throttled(() => moveTo(marker.getLatLng())),
    )
    .on("dragend", () => moveTo(marker.getLatLng()));
  map.tools.prepend(
    h(
      "button",
      { title: "Moves the pin to the middle of the map", onclick: () => moveTo(map.leaflet.getCenter()) },
      "Pin here",
    ),
  );

  /** Returns the place, if there is one. */
  return function show() {
    const [latitude, longitude] = param("near")?.split(",").map(Number) ?? [];
    if (longitude === undefined) return void marker.remove();
    if (!dragging) marker.setLatLng([latitude, longitude]).addTo(map.leaflet);
    return { latitude, longitude };
  };
}
