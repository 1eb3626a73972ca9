// A map's tiles. Their server learns where someone is looking, so those that are only offered wait for a click.

import { fill, h } from "./dom.js";

const NAME = "venuerec-streets"; // holds the address that was agreed to

/** Returns the map's `credit` and, if there is a choice, its `toggle`. */
export function addStreets(map, { tiles, offered_tiles: offered }) {
  const source = tiles ?? offered;
  if (!source) return {};
  const layer = L.tileLayer(source.url, { maxZoom: 19 });
  const credit = h("p.credit");
  const toggle = offered && h("button", { onclick: () => agree(!map.hasLayer(layer)) });
  const server = new URL(source.url.replace("{s}.", "")).host;

  function agree(agreed) {
    if (agreed) localStorage.setItem(NAME, source.url);
    else localStorage.removeItem(NAME);
    show(agreed);
  }

  function show(shown) {
    if (shown) layer.addTo(map);
    else layer.remove();
    credit.hidden = !shown;
    if (toggle) fill(toggle, shown ? "Hide streets" : `Show streets from ${server}`);
  }

  let loaded = false;
  layer.on("loading", () => (loaded = false)).on("tileload", () => (loaded = true));
  layer.on("load", () => fill(credit, loaded ? source.credit : `No streets came from ${server}.`));
  fill(credit, source.credit);
  if (toggle) toggle.title = `${server} will see which area you look at. This browser remembers your choice.`;
  show(!offered || localStorage.getItem(NAME) === source.url);
  return { credit, toggle };
}
