import { adjust, go, param, settle } from "../../parts/address.js";
import { isEmpty, nothingLoaded } from "../../parts/advice.js";
import { get, remembering, venuePath } from "../../parts/api.js";
import { card, empty, table } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, button, checkbox, choice, field } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { distance, number } from "../../parts/format.js";
import { userSearch, venueSearch } from "../../parts/search.js";
import { busiestVenues, venueCell } from "../../parts/venues.js";
import { createAbout } from "./about.js";
import { createPictures, scaleOf } from "./pictures.js";

export const title = "Venue";
export const purpose = "When it is busy, where people go next, and which places draw the same people.";

const LENGTHS = ["40", "100", "300"];
const COLUMNS = [
  ["Venue", (venue) => venueCell(venue, { venue: venue.venue_id, min: null })],
  ["Similarity", (venue) => number(venue.similarity), "number"],
  ["Shared", (venue) => number(venue.common), "number"],
  ["Away", (venue) => distance(venue.distance_km), "number"],
];

export function mount(root, service) {
  const moveTo = (venue) => go({ venue, min: null });
  const pictures = createPictures(service, (venue) => moveTo(venue.venue_id));
  const measure = choice("Measure", "measure", Object.entries(MEASURES), { min: null });
  const length = choice(
    "At most",
    "n",
    LENGTHS.map((each) => [each]),
  );
  const onchange = ({ target }) => adjust({ min: target.value });
  const threshold = h("input", {
    type: "number",
    min: 0,
    step: 0.01,
    placeholder: "0",
    "data-param": "min",
    onchange,
  });
  const [about, remark] = [createAbout(), h("p.note")];
  const ranking = h("div.card.ranking");
  const board = h("div.board.result.short", ranking, pictures.map.element);
  const charts = h(
    "div.pair.result",
    card("By category", "Area and colour show similarity.", pictures.treemap.element),
    card("Against distance", "Are similar venues simply close by?", pictures.scatter.element),
  );
  const fields = [measure.element, field("Similarity from", threshold), length.element];
  const searches = [venueSearch("Venue", moveTo), userSearch("Check for a user", (user) => go({ user }))];
  const similar = [
    h("header.intro", h("h2", "Similar venues"), remark),
    h("div.toolbar", fields, checkbox("Include rarely visited", "rare")),
  ];
  const page = h("div.page", about.element, similar, board, charts);
  root.append(h("div.toolbar", searches), about.heading, page);

  const load = remembering((id, options) => get(`${venuePath(id)}/similar`, options));

  return async function update(wait) {
    if (!param("venue")) settle({ venue: (await wait(busiestVenues(1)))[0][0]?.venue_id });
    const id = param("venue");
    page.hidden = !id;
    if (!id)
      return fill(
        about.heading,
        (await wait(isEmpty()))[0] ? nothingLoaded() : empty("No venue yet", "Find one under Venue."),
      );

    const options = {
      measure: measure.value(),
      n: Number(length.value()) + 1, // the last only tells whether there are more
      ...(param("rare") && { min_checkins: 0, min_users: 0 }),
    };
    const [reference, answer] = await wait(about.update(wait, id), load(id, options));
    const passing = answer.items.filter(reachesThreshold);
    const venues = passing.slice(0, options.n - 1);
    const scale = scaleOf(answer.items.slice(0, options.n - 1));
    threshold.step = answer.measure === "cooccurrence" ? 1 : "any";

    fill(remark, (answer.items.length > 0 && answer.message) || "Click any of them to move on.");
    fill(
      ranking,
      venues.length ? table(`Venues like ${reference.title}`, COLUMNS, venues) : nothingSimilar(answer),
      passing.length > venues.length && cutShort(venues.length),
    );
    pictures.showMap(reference, venues, scale);

    charts.hidden = !venues.length;
    if (charts.hidden) return;
    await wait(loadCharts());
    await pictures.showCharts(venues, scale);
  };
}

/** A threshold is typed from what the table shows, so a row that is shown as equal to it stays. */
function reachesThreshold({ similarity }) {
  return Math.max(similarity, Number(number(similarity).replaceAll(",", ""))) >= (Number(param("min")) || 0);
}

function cutShort(shown) {
  const more = LENGTHS.find((each) => each > shown);
  return h(
    "footer",
    h("p.note", `These are the first ${shown}. There are more.`),
    more && button(`Show ${more}`, { n: more }),
  );
}

function nothingSimilar({ items: [best], message }) {
  const title = "No similar venues";
  if (best)
    return empty(
      title,
      `The most similar reaches ${number(best.similarity)}.`,
      button("Clear the threshold", { min: null }),
    );
  const [cause, remedy] = message.split(" Lower min_checkins"); // which the checkbox does here
  return empty(title, cause, remedy && button("Include rarely visited", { rare: true }));
}
