import { adjust, go, linkWith, param, settle } from "../../parts/address.js";
import { get, list, remembering, venuePath } from "../../parts/api.js";
import { card, empty, nothingLoaded, table } from "../../parts/blocks.js";
import { loadCharts } from "../../parts/chart.js";
import { MEASURES, checkbox, choice, field } from "../../parts/controls.js";
import { fill, h, refill } from "../../parts/dom.js";
import { counted, distance, nameOf, number } from "../../parts/format.js";
import { venueSearch } from "../../parts/search.js";
import { venueCell } from "../../parts/venues.js";
import { createPictures, scaleOf } from "./pictures.js";

export const title = "Similar venues";
export const purpose = "Places that draw the same people. Click any of them to move on.";

const COLUMNS = [
  ["Venue", (venue) => venueCell(venue, linkWith({ venue: venue.venue_id, min: null }))],
  ["Similarity", (venue) => number(venue.similarity), "number"],
  ["Shared", (venue) => number(venue.common), "number"],
  ["Away", (venue) => distance(venue.distance_km), "number"],
];

export function mount(root, { tiles }) {
  const moveTo = (venue) => go({ venue, min: null });
  const pictures = createPictures(tiles, (venue) => moveTo(venue.venue_id));
  const measure = choice("Measure", "measure", Object.entries(MEASURES), { min: null });
  const length = choice("At most", "n", [["40"], ["100"], ["300"]]);
  const onchange = ({ target }) => adjust({ min: target.value });
  const threshold = h("input", {
    type: "number",
    min: 0,
    step: 0.01,
    placeholder: "0",
    "data-param": "min",
    onchange,
  });
  const subject = h("div.subject.result", { "aria-live": "polite" });
  const ranking = h("div.card.ranking");
  const board = h("div.board.result.short", ranking, pictures.map.element);
  const charts = h(
    "div.pair.result",
    card("By category", "Area and colour show similarity.", pictures.treemap.element),
    card("Against distance", "Are similar venues simply close by?", pictures.scatter.element),
  );
  const fields = [measure.element, field("Similarity from", threshold), length.element];
  const search = venueSearch("Reference venue", moveTo);
  root.append(
    h("div.toolbar", search, fields, checkbox("Include rarely visited", "rare")),
    subject,
    board,
    charts,
  );

  const load = remembering((path, options) => Promise.all([get(path), get(`${path}/similar`, options)]));
  let framed = null;

  return async function update(wait) {
    if (!param("venue")) {
      const [[busiest]] = await wait(list("venues", { n: 1, include_travel: false }));
      settle({ venue: busiest?.venue_id });
    }
    board.hidden = !param("venue");
    charts.hidden ||= board.hidden;
    if (board.hidden) return fill(subject, nothingLoaded());

    const options = {
      measure: measure.value(),
      n: length.value(),
      ...(param("rare") && { min_checkins: 0, min_users: 0 }),
    };
    const [[reference, answer]] = await wait(load(venuePath(param("venue")), options));
    const venues = answer.items.filter((venue) => venue.similarity >= (Number(param("min")) || 0));
    const scale = scaleOf(answer.items);
    threshold.step = answer.measure === "cooccurrence" ? 1 : 0.01;

    const facts = [reference.category, counted(reference.visitors, "visitor"), `id ${reference.venue_id}`];
    const remark = answer.items.length > 0 && answer.message;
    fill(subject, h("h2", nameOf(reference)), h("p.note", [...facts, remark].filter(Boolean).join(" · ")));
    const advice = answer.items.length
      ? `The most similar reaches ${number(scale.most)}. Lower the threshold.`
      : answer.message;
    refill(
      ranking,
      venues.length ? table("Similar venues", COLUMNS, venues) : empty("No similar venues", advice),
    );
    pictures.showMap(reference, venues, scale);
    if (framed !== answer) pictures.map.fit();
    framed = answer;

    charts.hidden = !venues.length;
    if (charts.hidden) return;
    await wait(loadCharts());
    await pictures.showCharts(venues, scale);
  };
}
