import { adjust, go, param, params, settle } from "../../parts/address.js";
import { list, remembering } from "../../parts/api.js";
import { nothingLoaded } from "../../parts/blocks.js";
import { categoryFilter, choice, segments } from "../../parts/controls.js";
import { h, refill } from "../../parts/dom.js";
import { userSearch, venueSearch } from "../../parts/search.js";
import { venuesIn } from "../../parts/venues.js";
import { createBoard } from "./board.js";
import { loadOwnHistory, loadUser, someUser, togglePick } from "./subject.js";

export const title = "Recommendations";
export const purpose = "Where someone has been, where they might go next, and why.";

const isOwn = () => param("history") === "own";

export function mount(root, { tiles }) {
  const select = (venue) => adjust({ venue: venue.venue_id === param("venue") ? null : venue.venue_id });
  const board = createBoard({
    tiles,
    venuesIn,
    onChoose: select,
    onPin: (venue) => (isOwn() ? togglePick(venue.venue_id) : select(venue)),
    onBackdrop: (venue) => isOwn() && togglePick(venue.venue_id),
  });
  const users = userSearch((user) => go({ user, venue: null, bbox: null }));
  const venues = venueSearch("Add a venue", (id) =>
    go({ pick: [...new Set([...params().getAll("pick"), id])] }),
  );
  const strategy = choice("Strategy", "strategy");
  const rival = choice("Compare with", "compare");
  const length = choice("Length", "n", [["10"], ["20"], ["50"]]);
  const category = categoryFilter();
  const anywhere = h(
    "button.chip",
    { "aria-label": "Clear the area filter", onclick: () => go({ bbox: null }) },
    "Area filter",
  );
  const subject = h("div.subject.result", { "aria-live": "polite" });
  const whose = segments(
    "Whose history",
    "history",
    [
      ["", "A user"],
      ["own", "Your own"],
    ],
    { venue: null },
  );
  const fields = [strategy, rival, category, length].map((control) => control.element);
  root.append(h("div.toolbar", whose, users, venues, fields), subject, board.element);
  board.map.tools.prepend(
    anywhere,
    h("button", { onclick: () => go({ bbox: board.map.bbox() }) }, "Search this area"),
  );

  const loadChoices = remembering(() => Promise.all([list("strategies"), venuesIn()]));
  const load = remembering((own, who, requests) => (own ? loadOwnHistory : loadUser)(who, requests));
  let framed = null;

  return async function update(wait) {
    const [own, bbox] = [isOwn(), param("bbox")];
    users.hidden = own;
    venues.hidden = !own;
    anywhere.hidden = !bbox;
    const [[strategies, popular]] = await wait(loadChoices());
    const ready = strategies.filter((each) => each.ready).sort((a, b) => b.default - a.default);
    strategy.offer(ready.map(({ name }) => [name]));
    rival.offer([["", "None"], ...ready.map(({ name }) => [name])]);
    category.suggest(popular.filter((venue) => !venue.travel));

    if (!own && !param("user")) settle({ user: (await wait(someUser()))[0] });
    const who = own ? params().getAll("pick") : param("user");
    board.element.hidden = !who;
    if (!who) return refill(subject, nothingLoaded());

    const filters = { n: length.value(), category: params().getAll("category"), bbox };
    const requests = [strategy.value(), rival.value()]
      .filter(Boolean)
      .map((name) => ({ ...filters, strategy: name }));
    const [{ answers, visits, heading }] = await wait(load(own, who, requests));
    refill(subject, heading);
    board.show(visits, answers);

    // While venues are being picked, the map stays where it was put.
    const frame = JSON.stringify(own ? [bbox] : [who, requests]);
    if (frame !== framed) {
      if (bbox) board.map.fitBox(bbox);
      else if (own) board.map.frame(popular);
      else board.map.fit();
    }
    framed = frame;
    board.select(param("venue"));
  };
}
