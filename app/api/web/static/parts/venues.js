// Venues as several views fetch and link to them.

import { linkTo } from "./address.js";
import { list } from "./api.js";
import { twoLines } from "./blocks.js";
import { h } from "./dom.js";
import { nameOf } from "./format.js";

/** The most visited, in a box or anywhere. */
export function venuesIn(bbox) {
  return list("venues", { bbox, n: 1000 });
}

export function venueCell(venue, href = linkTo("similar", { venue: venue.venue_id })) {
  return twoLines(h("a", { href, "data-key": venue.venue_id }, nameOf(venue)), venue.category);
}
