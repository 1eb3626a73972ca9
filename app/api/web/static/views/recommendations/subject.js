// Whom a list is for: a stored user, or a history picked on the page. Both load to the same shape.

import { go, params, toggled } from "../../parts/address.js";
import { get, list, post, userPath } from "../../parts/api.js";
import { h } from "../../parts/dom.js";
import { nameOf } from "../../parts/format.js";
import { historySummary } from "./board.js";

const TELLING_HISTORY = 30; // venues: enough for good reasons, and few enough to read on a map

export async function someUser() {
  const oddness = (user) => Math.abs(user.visits - TELLING_HISTORY);
  return (await list("users", { n: 50 })).sort((a, b) => oddness(a) - oddness(b))[0]?.user_id;
}

export function togglePick(id) {
  go({ pick: toggled(params().getAll("pick"), id) });
}

/** `requests` holds the options of each list. */
export async function loadUser(user, requests) {
  const path = userPath(user);
  const answers = await Promise.all(requests.map((options) => get(`${path}/recommendations`, options)));
  const [visits, feedback, link] = answers[0].known_user
    ? await Promise.all([list(`${path}/visits`), list(`${path}/feedback`), get(`${path}/browser`)])
    : [[], [], {}];
  const heading = [
    h("h2", `User ${user}`),
    h("p.note", historySummary(answers[0], visits, feedback)),
    link.url && h("a", { href: link.url, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser"),
  ];
  return { answers, visits, heading };
}

export async function loadOwnHistory(picks, requests) {
  const history = picks.map((id) => ({ venue_id: id }));
  const [venues, ...answers] = await Promise.all([
    picks.length ? list("venues", { candidate: picks, n: picks.length }) : [],
    ...requests.map((options) => post("recommendations", { ...options, visits: history })),
  ]);
  const chip = (venue) => {
    const [id, name] = [venue.venue_id, nameOf(venue)];
    return h(
      "button.chip",
      { "aria-label": `Remove ${name}`, "data-key": id, onclick: () => togglePick(id) },
      name,
    );
  };
  const advice = "Click two or more venues on the map, or search for them. Nothing is stored.";
  const heading = [h("h2", "Your history"), venues.map(chip), venues.length < 2 && h("p.note", advice)];
  return { answers, visits: venues.map((venue) => ({ ...venue, count: 1 })), heading };
}
