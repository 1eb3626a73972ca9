// What is known of one venue: whether lists hold it, when it is busy, and where people go next.

import { go, param } from "../../parts/address.js";
import { get, remembering, userPath, venuePath } from "../../parts/api.js";
import { card, empty, table } from "../../parts/blocks.js";
import { chip } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { counted, facts, kindOf, number } from "../../parts/format.js";
import { venueCell } from "../../parts/venues.js";
import { createBusyHours } from "./busy.js";

const STATUSES = {
  private: "it is private, as a home is.",
  hidden: "it has been hidden.",
  closed: "it has closed.",
  travel: "it is a travel venue, as stations and hotels are. A request can allow those.",
  everyday: "it is an everyday venue, as offices and banks are. A request can allow those.",
  dormant: "its check-ins have stopped. One new check-in revives it.",
  filtered: "the service's settings leave it out.",
};
const ONWARD_COLUMNS = [
  ["Venue", (venue) => venueCell(venue, { venue: venue.venue_id, min: null })],
  ["People who went", (venue) => (venue.people ? number(venue.people) : "close by"), "number"],
];

export function createAbout() {
  const [heading, onward, busy] = [
    h("div.subject.result", { "aria-live": "polite" }),
    h("div"),
    createBusyHours(),
  ];
  const element = h("div.pair.about.result", busy.element, card("Where people go next", null, onward));
  const loadVenue = remembering((path) =>
    Promise.all([get(path), get(`${path}/hours`), get(`${path}/next`)]),
  );
  const loadVerdict = remembering(
    async (user, id, options) =>
      user && get(`${userPath(user)}/recommendations/${encodeURIComponent(id)}`, options),
  );

  /** Returns the venue. */
  async function update(wait, id) {
    const asked = loadVerdict(param("user"), id, { strategy: param("strategy") });
    const [[venue, hours, next], verdict] = await wait(loadVenue(venuePath(id)), asked);
    fill(
      heading,
      h("h2", venue.title),
      h("p.note", facts(kindOf(venue), counted(venue.visitors, "visitor"), `id ${venue.venue_id}`)),
      venue.status && h("p.standing", h("strong", "Not listed: "), STATUSES[venue.status] ?? venue.status),
      verdict &&
        h(
          "p.standing",
          chip(`User ${param("user")}`, () => go({ user: null })),
          " ",
          verdictText(verdict),
        ),
    );
    busy.show(hours, venue);
    fill(
      onward,
      next.items.length
        ? table(`Where people go after ${venue.title}`, ONWARD_COLUMNS, next.items)
        : empty("Not known", next.message ?? "Too few people have gone on from here to the same place."),
    );
    return venue;
  }

  return { heading, element, update };
}

function verdictText({ recommended, rank, strategy, message, score, lowest_listed_score: lowest }) {
  if (recommended) return `It is number ${rank} in their list by ${strategy}.`;
  const scores =
    score !== null && lowest > score
      ? ` It scores ${number(score)}, and the last one listed ${number(lowest)}.`
      : "";
  return `It is not in their list by ${strategy}. ${message}${scores}`;
}
