// Venues as several views fetch, name and link to them.

import { linkTo } from "./address.js";
import { list } from "./api.js";
import { twoLines } from "./blocks.js";
import { link } from "./controls.js";
import { h } from "./dom.js";
import { kindOf, shortened } from "./format.js";
import { isLocated, positionOf } from "./pins.js";

/** The most visited, in a box or anywhere. */
export function venuesIn(bbox) {
  return list("venues", { bbox, n: 1000 });
}

/** The most visited of those that lists hold by default. */
export function busiestVenues(n) {
  return list("venues", { n, include_travel: false, include_everyday: false, include_dormant: false });
}

/** Links to the venue's page or, given `changes`, to this view with them. */
export function venueCell(venue, changes) {
  const { venue_id: id, title } = venue;
  const anchor = changes
    ? link(title, changes, id)
    : h("a", { href: linkTo("similar", { venue: id }), "data-key": id }, title);
  return twoLines(anchor, kindOf(venue));
}

/**
 * The venues, with a title that repeats made like "Starbucks 2, near Bryant Park" from the `others`.
 * `label(length)` shortens one, and keeps its number.
 */
export function toldApart(venues, others) {
  const namesakes = Map.groupBy(venues, (venue) => venue.title);
  const landmarks = [...Map.groupBy(others, (venue) => venue.name).values()]
    .filter(([venue, ...rest]) => venue.name && !rest.length && isLocated(venue))
    .flat();
  return venues.map((venue) => {
    const same = namesakes.get(venue.title);
    if (same.length === 1) return { ...venue, label: (length) => shortened(venue.title, length) };
    const number = same.toSorted((a, b) => b.visitors - a.visitors).indexOf(venue) + 1;
    const landmark =
      isLocated(venue) &&
      nearest(
        venue,
        landmarks.filter(({ title }) => title !== venue.title),
      );
    const named = (name) => `${name} ${number}${landmark ? `, near ${landmark.title}` : ""}`;
    const label = (length) => shortened(named(shortened(venue.title, length - 4)), length);
    return { ...venue, title: named(venue.title), label };
  });
}

function nearest(venue, others) {
  const metres = others.map((other) => L.latLng(positionOf(venue)).distanceTo(positionOf(other)));
  const least = Math.min(...metres);
  return least < 1000 && others[metres.indexOf(least)];
}
