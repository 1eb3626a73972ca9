// Whom a list is for: a stored user, or a history picked on the page. Both load to the same shape.

import { go, params, toggled } from "../../parts/address.js";
import { get, post, userPath, venuePath } from "../../parts/api.js";
import { chip } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { joined } from "../../parts/format.js";
import { loadHistory } from "../../parts/users.js";

export function togglePick(id) {
  go({ pick: toggled(params().getAll("pick"), id) });
}

/** `requests` holds the options of each list. */
export async function loadUser(user, requests) {
  const answers = await Promise.all(
    requests.map((options) => get(`${userPath(user)}/recommendations`, options)),
  );
  return { answers, ...(await loadHistory(user, answers[0])) };
}

export async function loadOwnHistory(picks, requests) {
  const visits = picks.map((id) => ({ venue_id: id }));
  const [venues, answers] = await Promise.all([
    Promise.all(picks.map((id) => get(venuePath(id)))),
    Promise.all(requests.map((options) => post("recommendations", { ...options, visits }))),
  ]);
  const travel = venues.filter((venue) => venue.travel).map((venue) => venue.title);
  const notes = [
    travel.length > 0 && `Travel venues say nothing about taste, so the list ignores ${joined(travel)}.`,
    venues.length - travel.length < 2 &&
      "Click two or more venues on the map, or use Add a venue. Nothing is stored.",
  ];
  const heading = [
    h("h2", "Your history"),
    venues.map((venue) => chip(venue.title, () => togglePick(venue.venue_id))),
    notes.map((note) => note && h("p.note", note)),
  ];
  return { answers, visits: venues.map((venue) => ({ ...venue, count: 1 })), heading };
}
