import { adjust, go, linkTo, param, params, settle } from "../../parts/address.js";
import { isEmpty, nothingLoaded } from "../../parts/advice.js";
import { list, remembering } from "../../parts/api.js";
import { empty } from "../../parts/blocks.js";
import { createBoard } from "../../parts/board.js";
import { categoryFilter } from "../../parts/category.js";
import { button, chip, choice, segments } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { withoutOutliers } from "../../parts/map.js";
import { userSearch, venueSearch } from "../../parts/search.js";
import { someUser } from "../../parts/users.js";
import { venuesIn } from "../../parts/venues.js";
import { loadOwnHistory, loadUser, togglePick } from "./subject.js";

export const title = "Recommendations";
export const purpose = "Where someone has been, where they might go next, and why.";

const isOwn = () => param("history") === "own";
const chosenSide = () => (param("list") === "second" ? 1 : 0);

export function mount(root, service) {
  const select = ({ venue_id: id }, side) => {
    const again = id === param("venue") && side === chosenSide();
    adjust({ venue: again ? null : id, list: side && !again ? "second" : null });
  };
  const board = createBoard({
    service,
    venuesIn,
    onChoose: select,
    onPin: (venue, side) => (isOwn() ? togglePick(venue.venue_id) : select(venue, side)),
    onBackdrop: (venue) => isOwn() && togglePick(venue.venue_id),
    actionsFor: ({ venue_id: venue }, side) =>
      h(
        "a",
        {
          href: linkTo("similar", {
            venue,
            user: isOwn() ? null : param("user"),
            strategy: param(side ? "compare" : "strategy"),
          }),
        },
        "About this venue",
      ),
  });
  const users = userSearch("User", (user) => go({ user, venue: null, bbox: null }));
  const venues = venueSearch("Add a venue", (id) =>
    go({ pick: [...new Set([...params().getAll("pick"), id])] }),
  );
  const strategy = choice("Strategy", "strategy");
  const rival = choice("Compare with", "compare");
  const length = choice("Length", "n", [["10"], ["20"], ["50"]]);
  const category = categoryFilter();
  const anywhere = chip("Area filter", () => go({ bbox: null }), "Clear the area filter");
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

  // Models are trained while the page is open, so the choices are read again as someone reaches for them.
  for (const { element } of [strategy, rival])
    for (const name of ["pointerenter", "focusin"])
      element.addEventListener(name, () => list("strategies").then(offer, () => {}));

  function offer(strategies) {
    const ready = strategies.filter((each) => each.ready).sort((a, b) => b.default - a.default);
    strategy.offer(ready.map(({ name }) => [name]));
    rival.offer([["", "None"], ...ready.map(({ name }) => [name])]);
  }

  const loadChoices = remembering(() => Promise.all([venuesIn(), list("strategies").then(offer)]));
  const load = remembering((own, who, requests) => (own ? loadOwnHistory : loadUser)(who, requests));

  return async function update(wait) {
    const [own, bbox] = [isOwn(), param("bbox")];
    users.hidden = own;
    venues.hidden = !own;
    anywhere.hidden = !bbox;
    const [[popular], { filters, remark }] = await wait(loadChoices(), category.read());
    if (!own && !param("user")) settle({ user: (await wait(someUser()))[0] });
    const who = own ? params().getAll("pick") : param("user");
    board.element.hidden = !who || (!popular.length && (await wait(isEmpty()))[0]);
    if (board.element.hidden) return fill(subject, nothingLoaded());

    const requests = [strategy.value(), rival.value()]
      .filter(Boolean)
      .map((name) => ({ ...filters, bbox, n: length.value(), strategy: name }));
    const [{ answers, visits, heading }] = await wait(load(own, who, requests));
    fill(subject, heading, remark && h("p.note", remark));
    board.show(visits, answers, nothingListed);

    if (bbox) board.map.frameBox(bbox);
    else if (own)
      board.map.frame("own", withoutOutliers(popular)); // so it stays put while venues are picked
    else board.frame(`user ${who}`);
    board.select(param("venue"), chosenSide());
  };
}

function nothingListed({ message }) {
  const buttons = [
    param("category") && button("Any category", { category: null }),
    param("bbox") && button("Anywhere", { bbox: null }),
  ].filter(Boolean);
  const cause = buttons.length
    ? "No venue that is new to them passes the filters."
    : "Every venue is visited already, or may not be listed.";
  return empty("Nothing to recommend", message ?? cause, buttons);
}
