// Ranked lists beside their map. It fetches nothing itself, so a saved file can use it too.

import { empty, table, twoLines } from "../../parts/blocks.js";
import { fill, h, refill } from "../../parts/dom.js";
import { counted, nameOf, number, shortened } from "../../parts/format.js";
import { createMap } from "../../parts/map.js";

const SIDES = ["first", "second"];
const FEW_VISITS = 10; // so few lie on top of the recommendations, lest they be lost under them
const SOURCES = {
  popular: "Popular with everyone",
  trending: "Busy lately",
  taste: "Fits the kinds of places visited",
};

export function historySummary(answer, visits, feedback = []) {
  if (!answer.known_user) return "There is no such user, so these are the popular venues.";
  const checkins = visits.reduce((sum, visit) => sum + visit.count, 0);
  const judged = new Set(feedback.filter(({ kind }) => kind !== "shown").map((one) => one.venue_id)).size;
  const visited = `${counted(checkins, "check-in")} at ${counted(visits.length, "venue")}`;
  return judged ? `${visited}, and feedback on ${counted(judged, "venue")}` : visited;
}

/** `onChoose(venue)` hears clicks in a list, and `onPin(venue)` those on the map. */
export function createBoard({ onChoose, onPin = onChoose, ...mapOptions }) {
  const map = createMap("Map of visited and recommended venues", mapOptions);
  const lists = h("div.lists");
  const visitsTable = h("div");
  const history = h("details", h("summary", "Visited venues"), visitsTable);
  const element = h("div.board.result", h("div.card.ranking", lists, history), map.element);
  let visited = [];
  let recommended = [];
  let selected = null;

  function light(id) {
    const [item, ...reasons] = withReasons(id);
    const lit = [id, ...reasons.map((reason) => reason.venue_id)];
    for (const each of element.querySelectorAll("[data-venue]"))
      each.classList.toggle("lit", lit.includes(each.dataset.venue));
    map.connect(item, reasons);
  }

  function withReasons(id) {
    const item = recommended.find((each) => each.venue_id === id);
    const isReason = (visit) => item.because.some((reason) => reason.venue_id === visit.venue_id);
    return item ? [item, ...visited.filter(isReason)] : [];
  }

  function select(id) {
    if (id !== selected && withReasons(id).length) {
      map.frame(withReasons(id));
      map.element.scrollIntoView({ block: "nearest" }); // on a phone it is above the list
    }
    selected = id;
    light(id);
    for (const entry of lists.querySelectorAll(".entry"))
      entry.ariaPressed = String(entry.dataset.venue === id);
  }

  function entry(item, rank, side, shared) {
    const id = item.venue_id;
    const [enter, leave] = [() => light(id), () => light(selected)];
    const events = {
      onclick: () => onChoose(item),
      onmouseenter: enter,
      onfocus: enter,
      onmouseleave: leave,
      onblur: leave,
    };
    return h(
      "button.entry",
      { "data-venue": id, "data-key": side + id, ...events },
      h(`i.pin.${side}`, rank),
      h(
        "span.name",
        h("strong", nameOf(item)),
        " ",
        h("small", item.category),
        shared && h("span.tag", "in both"),
      ),
      h("span.score", { title: `Score from ${item.source}` }, item.score ? number(item.score) : null),
      h("small.reason", reasonFor(item)),
    );
  }

  function ranking({ strategy, items, offset = 0 }, index) {
    const inBoth = (item) => recommended.filter((each) => each.venue_id === item.venue_id).length > 1;
    const entries = items.map((item, position) =>
      h("li", entry(item, offset + position + 1, SIDES[index], inBoth(item))),
    );
    return h(
      "section",
      h("h2", "Recommended by ", h("span.strategy", strategy)),
      items.length
        ? h("ol", entries)
        : empty("Nothing to recommend", "Loosen the filters, or load more check-ins."),
    );
  }

  function pin(venue, shape, text, layer, ...lines) {
    const label = h("span.label", shortened(nameOf(venue), 28));
    const icon = h("div", h(`i.pin.${shape}`, { "data-venue": venue.venue_id }, text), label);
    return {
      place: venue,
      icon,
      layer,
      tip: [nameOf(venue), venue.category, ...lines],
      onChoose: () => onPin(venue),
    };
  }

  function show(visits, answers) {
    const visitLayer = visits.length <= FEW_VISITS ? 3 : 0;
    visited = visits;
    recommended = answers.flatMap((answer) => answer.items);
    element.classList.toggle("comparing", answers.length > 1);
    refill(lists, answers.map(ranking));
    history.hidden = !visits.length;
    const columns = [
      ["Venue", (visit) => twoLines(nameOf(visit), visit.category)],
      ["Check-ins", (visit) => number(visit.count), "number"],
    ];
    fill(visitsTable, table("Visited venues", columns, visits));
    const pins = answers.flatMap(({ items, offset = 0 }, index) =>
      items.map((item, position) =>
        pin(item, SIDES[index], offset + position + 1, 2 - index - position / items.length, reasonFor(item)),
      ),
    );
    const label = (answer) => (answers.length > 1 ? answer.strategy : "Recommended");
    map.show(
      [
        ...visits.map((visit) => pin(visit, "visited", null, visitLayer, counted(visit.count, "check-in"))),
        ...pins,
      ],
      [
        [h("i.pin.visited"), "Visited"],
        ...answers.map((answer, index) => [h(`i.pin.${SIDES[index]}`), label(answer)]),
      ],
    );
    light(selected);
  }

  return { element, map, show, select };
}

function reasonFor({ because, source }) {
  if (!because.length) return SOURCES[source] ?? `Ranked by ${source}`;
  return `Because of ${new Intl.ListFormat("en-GB").format(because.map(nameOf))}`;
}
