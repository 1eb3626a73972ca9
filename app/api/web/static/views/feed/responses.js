// The buttons with which a user responds to a venue. What they say is stored, as an app would store it.

import { go } from "../../parts/address.js";
import { forgetAnswers, post, remove, userPath } from "../../parts/api.js";
import { fill, h } from "../../parts/dom.js";
import { askForKey } from "../../parts/key.js";

const RESPONSES = [
  { label: "Like", done: "Stored a like of", route: "feedback", fields: { kind: "like" } },
  { label: "Dislike", done: "Stored a dislike of", route: "feedback", fields: { kind: "dislike" } },
  { label: "Check in", done: "Stored a check-in at", route: "checkins" },
];

export function createResponses(mayWrite) {
  const element = h("div.responses", { role: "status" });
  const changeKey = () => askForKey().then(() => location.reload());
  let user = null;
  let writing = false;

  async function write(request, ...outcome) {
    if (writing) return;
    writing = true;
    try {
      await request();
      fill(element, outcome);
      forgetAnswers();
      if (element.isConnected) go({});
    } catch (error) {
      fill(element, h("p.complaint", error.message));
    }
    writing = false;
  }

  function respond(venue, { done, route, fields }) {
    const [who, which] = [user, { venue_id: venue.venue_id, id: `explorer-${Date.now()}` }];
    const undo = () => write(() => remove(`${userPath(who)}/${route}`, which), h("p.note", "Undone."));
    const store = () => post(route, { user_id: who, ...which, ...fields });
    return write(store, h("p", `${done} ${venue.title}.`), h("button", { onclick: undo }, "Undo"));
  }

  function buttonsFor(venue) {
    const button = (response) =>
      h(
        "button",
        {
          "aria-label": `${response.label}: ${venue.title}`,
          "data-key": `${response.label} ${venue.venue_id}`,
          // By a double click's second half, another venue may have moved up.
          onclick: ({ detail }) => detail < 2 && respond(venue, response),
        },
        response.label,
      );
    return mayWrite && user !== null && RESPONSES.map(button);
  }

  /** Null stands for nobody who could respond, as in a group. */
  function show(who) {
    if (who === user) return;
    user = who;
    const hint = mayWrite
      ? h("p.note", "Likes, dislikes and check-ins made here are stored.")
      : [
          h("p.note", "To like, dislike or check in:"),
          h("button", { onclick: changeKey }, "Enter the full key"),
        ];
    fill(element, who !== null && hint);
  }

  return { element, show, buttonsFor };
}
