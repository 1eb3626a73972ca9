// Users as the views of lists choose and describe them.

import { get, list, userPath } from "./api.js";
import { historySummary } from "./board.js";
import { h } from "./dom.js";

const TELLING_HISTORY = 30; // venues: enough for good reasons, and few enough to read on a map

export async function someUser() {
  const oddness = (user) => Math.abs(user.visits - TELLING_HISTORY);
  return (await list("users", { n: 50 })).sort((a, b) => oddness(a) - oddness(b))[0]?.user_id;
}

/** What is stored of the user whom an answer is for, and a heading that sums it up. */
export async function loadHistory(user, answer) {
  const path = userPath(user);
  const [visits, feedback, link] = answer.known_user
    ? await Promise.all([list(`${path}/visits`), list(`${path}/feedback`), get(`${path}/browser`)])
    : [[], [], {}];
  const heading = [
    h("h2", `User ${user}`),
    h("p.note", historySummary(answer, visits, feedback)),
    link.url && h("a", { href: link.url, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser"),
  ];
  return { visits, heading };
}
