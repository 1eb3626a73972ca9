// The screens of an app: how each is asked for, and how it says why a venue is there.

import { get, post, userPath } from "../../parts/api.js";
import { counted, distance, facts, percent } from "../../parts/format.js";

const NEXT_SOURCES = {
  habit: "One of their own places",
  nearby: "Close by",
  popular: "Popular with everyone",
};
const forUser =
  (route) =>
  ([user], options) =>
    get(`${userPath(user)}/${route}`, options);
const away = ({ distance_km: km }) => typeof km === "number" && `${distance(km)} away`;

export const SCREENS = new Map([
  [
    "",
    {
      label: "For you",
      ask: forUser("feed"),
      explain: (item) => item.reason,
      nothing: "No venue that is new to them is open and passes the filters.",
    },
  ],
  [
    "next",
    {
      label: "Next check-in",
      ask: forUser("next"),
      explain: (item) =>
        facts(NEXT_SOURCES[item.source], item.score >= 0.001 && `${percent(item.score)} likely`, away(item)),
      nothing: "No venue passes the filters.",
    },
  ],
  [
    "favourites",
    {
      label: "Favourites",
      ask: forUser("favourites"),
      explain: (item) => facts(item.count ? counted(item.count, "check-in") : "Liked", away(item)),
      nothing: "None of their own venues is one to go back to at this hour.",
    },
  ],
  [
    "group",
    {
      label: "Group",
      ask: (users, options) => post("recommendations/group", { ...options, user_ids: users }),
      explain: (item) =>
        facts(item.source === "popular" ? "Popular with everyone" : "Suits the whole group", away(item)),
      nothing: "No venue that suits them all passes the filters.",
    },
  ],
]);
