import { adjust, go, linkTo, param, params, settle, toggled } from "../../parts/address.js";
import { nothingLoaded } from "../../parts/advice.js";
import { get, remembering, userPath } from "../../parts/api.js";
import { empty } from "../../parts/blocks.js";
import { createBoard } from "../../parts/board.js";
import { categoryFilter } from "../../parts/category.js";
import { button, chip, segments } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { withoutOutliers } from "../../parts/map.js";
import { isLocated } from "../../parts/pins.js";
import { userSearch } from "../../parts/search.js";
import { loadHistory, someUser } from "../../parts/users.js";
import { venuesIn } from "../../parts/venues.js";
import { nextTime } from "../../parts/week.js";
import { addHere, nearText } from "./here.js";
import { createResponses } from "./responses.js";
import { SCREENS } from "./screens.js";
import { createSlider } from "./slider.js";

export const title = "Feed";
export const purpose =
  "What an app would show. Drag the pin, slide through the week, and watch the list change.";

const screen = () => SCREENS.get(param("screen")) ?? SCREENS.get("");
const companions = () =>
  params()
    .getAll("with")
    .filter((user) => user !== param("user"));

export function mount(root, service) {
  const responses = createResponses(service.may_write);
  const board = createBoard({
    service,
    venuesIn,
    explain: (item) => screen().explain(item),
    onChoose: ({ venue_id: id }) => adjust({ venue: id === param("venue") ? null : id }),
    onBackdrop: (venue) => adjust({ near: nearText(venue) }),
    actionsFor: (item) => [
      responses.buttonsFor(item),
      h("a", { href: linkTo("similar", { venue: item.venue_id }), "data-key": item.venue_id }, "About"),
    ],
    keys: [[h("i.pin.here"), "Where they stand"]],
  });
  const [showHere, slider, category] = [addHere(board.map), createSlider(), categoryFilter()];
  const screens = segments(
    "Screen",
    "screen",
    [...SCREENS].map(([name, { label }]) => [name, label]),
    { venue: null },
  );
  const users = userSearch("User", (user) => go({ user, near: null, venue: null }));
  const others = userSearch("Add a person", (user) => go({ with: [...new Set([...companions(), user])] }));
  const subject = h("div.subject.result");
  board.element.classList.add("feed");
  root.append(
    h("div.toolbar", screens, users, others, category.element, responses.element),
    subject,
    slider.element,
    board.element,
  );

  const glance = (user, near) => get(`${userPath(user)}/feed`, { near, n: 1 });
  const loadUser = remembering(async (user) => loadHistory(user, await glance(user)));
  const loadZone = remembering(async (user, near) => (await glance(user, near)).time_zone);
  const load = remembering((name, members, options, hour, zone) =>
    screen().ask(members, { ...options, at: hour && nextTime(Number(hour), zone) }),
  );
  let framed = null;

  return async function update(wait) {
    if (!param("user")) settle({ user: (await wait(someUser()))[0] });
    const [user, inGroup] = [param("user"), param("screen") === "group"];
    others.hidden = !inGroup;
    board.element.hidden = slider.element.hidden = !user;
    if (!user) return fill(subject, nothingLoaded());

    const [history, { filters, remark }] = await wait(loadUser(user), category.read());
    const usual = history.visits.find(isLocated);
    if (usual && !param("near")) settle({ near: nearText(usual) });
    // Rounded to a kilometre, so that dragging seldom has to ask again.
    const [zone] = await wait(loadZone(user, param("near")?.replace(/(\.\d\d)\d+/g, "$1")));
    slider.show(zone);
    const members = inGroup ? [user, ...companions()] : [user];
    const [answer] = await wait(
      load(param("screen"), members, { ...filters, near: param("near") }, param("hour"), zone),
    );

    fill(subject, inGroup ? groupHeading(members) : history.heading, remark && h("p.note", remark));
    responses.show(inGroup ? null : user);
    const here = showHere();
    // The other screens list the user's own venues, or must not give a member's away.
    board.show(param("screen") ? [] : history.visits, [answer], nothingListed);
    const shown = JSON.stringify([param("screen"), members]);
    // Only for a new subject: the map must lie still under a pin that is being dragged.
    if (shown !== framed) board.map.frame(shown, [here ?? [], withoutOutliers(answer.items)].flat());
    framed = shown;
    board.select(param("venue"));
  };
}

function groupHeading([user, ...rest]) {
  return [
    h("h2", `User ${user} with`),
    rest.map((other) => chip(other, () => go({ with: toggled(rest, other) }))),
    !rest.length && h("p.note", "nobody yet. Use Add a person."),
  ];
}

function nothingListed({ message }) {
  return empty(
    "Nothing to show",
    message ?? screen().nothing,
    param("category") && button("Any category", { category: null }),
  );
}
