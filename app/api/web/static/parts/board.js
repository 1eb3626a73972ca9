// Ranked lists beside their map. It fetches nothing itself, so a saved file can use it too.

import { table, twoLines } from "./blocks.js";
import { fill, h } from "./dom.js";
import { counted, joined, kindOf, number, shortened } from "./format.js";
import { createMap, withoutOutliers } from "./map.js";

const SIDES = ["first", "second"];
const FEW_VISITS = 10; // so few lie on top of the recommendations, lest they be lost among them
const SOURCES = {
  popular: "Popular with everyone",
  trending: "Busy lately",
  item: "Shares visitors with the places visited",
  taste: "Fits the kinds of places visited",
};

export function historySummary(answer, visits, feedback = []) {
  if (!answer.known_user) return "There is no such user, so these are the popular venues.";
  const checkins = visits.reduce((sum, visit) => sum + visit.count, 0);
  const judged = new Set(feedback.filter(({ kind }) => kind !== "shown").map((one) => one.venue_id)).size;
  const visited = `${counted(checkins, "check-in")} at ${counted(visits.length, "venue")}`;
  return judged ? `${visited}, and feedback on ${counted(judged, "venue")}` : visited;
}

function reasonFor({ because, source }) {
  if (!because.length) return SOURCES[source] ?? `Ranked by ${source}`;
  return `Because of ${joined(because.map((reason) => reason.title))}`;
}

/**
 * `onChoose(venue, side)` hears clicks in a list, and `onPin(venue, side)` those on the map. The side is that of
 * the list, as a venue may be in both for different reasons. `actionsFor(item)` gives controls to put under one,
 * `explain(item)` its reason, and `keys` more of the legend.
 */
export function createBoard({
  onChoose,
  onPin = onChoose,
  actionsFor,
  explain = reasonFor,
  keys = [],
  ...mapOptions
}) {
  const map = createMap("Map of visited and recommended venues", mapOptions);
  const lists = h("div.lists");
  const visitsTable = h("div");
  const history = h("details", h("summary", "Visited venues"), visitsTable);
  const element = h("div.board.result", h("div.card.ranking", lists, history), map.element);
  let [visited, listed] = [[], []];
  let marks = new Map(); // of each item and visit, its pin and then its entry
  let selected = {};
  let chosenInList = false;

  const find = ({ id, side }) => listed[side]?.find((item) => item.venue_id === id);
  const reasonsOf = (item) =>
    visited.filter((visit) => item.because.some((own) => own.venue_id === visit.venue_id));

  function light(item) {
    const lit = item ? [item, ...reasonsOf(item)] : [];
    for (const [venue, elements] of marks)
      for (const each of elements) each.classList.toggle("lit", lit.includes(venue));
    map.connect(...lit);
  }

  function select(id, side = 0) {
    const item = find({ id, side });
    if (item && (id !== selected.id || side !== selected.side)) {
      map.reveal([item, ...reasonsOf(item)]);
      (chosenInList ? map.element : marks.get(item)[1]).scrollIntoView({ block: "nearest" });
    }
    selected = { id, side };
    light(item);
    for (const [venue, [, entry]] of marks) entry?.setAttribute("aria-pressed", venue === item);
  }

  function entry(item, rank, side) {
    const [enter, leave] = [() => light(item), () => light(find(selected))];
    const onclick = () => {
      chosenInList = true;
      onChoose(item, side);
    };
    const shared = listed.length > 1 && find({ id: item.venue_id, side: 1 - side });
    const button = h(
      "button.entry",
      {
        "data-key": side + item.venue_id,
        onclick,
        onmouseenter: enter,
        onfocus: enter,
        onmouseleave: leave,
        onblur: leave,
      },
      h(`i.pin.${SIDES[side]}`, rank),
      h(
        "span.name",
        h("strong", item.title),
        " ",
        h("small", kindOf(item)),
        shared && h("span.tag", "in both"),
        item.promoted && h("span.tag", "promoted"),
      ),
      h("span.score", { title: `Score from ${item.source}` }, item.score ? number(item.score) : null),
      h("small.reason", explain(item)),
    );
    marks.get(item).push(button);
    return h("li", button, actionsFor && h("div.actions", actionsFor(item, side)));
  }

  function pin(venue, side, text, layer, line) {
    const shape = h(`i.pin.${SIDES[side] ?? "visited"}`, text);
    const choose = () => {
      chosenInList = false;
      onPin(venue, side);
    };
    marks.set(venue, [shape]);
    const icon = h("div", shape, h("span.label", shortened(venue.title, 28)));
    return { place: venue, icon, layer, tip: [venue.title, kindOf(venue), line], onChoose: choose };
  }

  /** `nothing(answer)` stands in for a list with no items. */
  function show(visits, answers, nothing) {
    [visited, listed, marks] = [visits, answers.map((answer) => answer.items), new Map()];
    const rank = (side, position) => (answers[side].offset ?? 0) + position + 1;
    const visitLayer = visits.length <= FEW_VISITS ? 3 : 0;
    const pins = [
      visits.map((visit) => pin(visit, null, null, visitLayer, counted(visit.count, "check-in"))),
      listed.map((items, side) =>
        items.map((item, at) => pin(item, side, rank(side, at), 2 - side - at / items.length, explain(item))),
      ),
    ];
    const ranking = (answer, side) =>
      h(
        "section",
        h("h2", "Recommended by ", h("span.strategy", answer.strategy)),
        answer.items.length
          ? h(
              "ol",
              answer.items.map((item, at) => entry(item, rank(side, at), side)),
            )
          : nothing(answer),
      );
    const columns = [
      ["Venue", (visit) => twoLines(visit.title, kindOf(visit))],
      ["Check-ins", (visit) => number(visit.count), "number"],
    ];
    const key = (answer, side) => [
      h(`i.pin.${SIDES[side]}`),
      answers.length > 1 ? answer.strategy : "Recommended",
    ];
    element.classList.toggle("comparing", answers.length > 1);
    history.hidden = !visits.length;
    fill(lists, answers.map(ranking));
    fill(visitsTable, table("Visited venues", columns, visits));
    map.show(pins.flat(2), [
      ...(visits.length ? [[h("i.pin.visited"), "Visited"]] : []),
      ...answers.map(key),
      ...keys,
    ]);
    light(find(selected));
  }

  const frame = (subject) => map.frame(subject, withoutOutliers([...visited, ...listed.flat()]));
  return { element, map, show, select, frame };
}
