// A search box that suggests as one types, after the ARIA combobox pattern.

import { forgetAnswers, list } from "./api.js";
import { field } from "./controls.js";
import { debounced, fill, h } from "./dom.js";
import { counted, facts, kindOf } from "./format.js";

const SUGGESTIONS = 8;

export function userSearch(label, onPick) {
  const find = async (q) =>
    (await list("users", { q, n: SUGGESTIONS })).map((user) => ({
      id: user.user_id,
      title: user.user_id,
      detail: counted(user.visits, "venue"),
    }));
  return search(label, "Start of an id", find, onPick);
}

/** Names repeat, so each suggestion also shows what tells its venue apart. */
export function venueSearch(label, onPick) {
  const find = async (q) =>
    (await list("venues", { q, n: SUGGESTIONS })).map((venue) => ({
      id: venue.venue_id,
      title: venue.title,
      detail: facts(
        kindOf(venue),
        venue.travel && "travel",
        counted(venue.visitors, "visitor"),
        venue.venue_id,
      ),
    }));
  return search(label, "Name or id", find, onPick);
}

function search(label, placeholder, find, onPick) {
  const id = label.toLowerCase().replaceAll(" ", "-");
  const options = h("ul.suggestions", { id, role: "listbox", "aria-label": "Suggestions", tabindex: -1 });
  const input = h("input", { role: "combobox", "aria-controls": id, placeholder, autocomplete: "off" });
  let found = [];
  let active = -1;
  let asked = null;

  function open(shown) {
    options.hidden = !shown;
    input.ariaExpanded = String(shown);
    activate(-1);
  }

  function activate(position) {
    active = position;
    [...options.children].forEach((option, index) => (option.ariaSelected = String(index === active)));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
    options.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function pick(match) {
    input.value = "";
    asked = null;
    open(false);
    forgetAnswers();
    onPick(match.id);
  }

  async function suggest(text) {
    asked = text;
    let nothing = "Nothing matches.";
    const matches = await find(text).catch((error) => {
      nothing = error.message;
      return [];
    });
    if (text !== asked || document.activeElement !== input) return false;
    found = matches;
    const option = (match, index) =>
      h(
        "li",
        { id: `${id}-${index}`, role: "option", onclick: () => pick(match) },
        match.title,
        h("small", match.detail),
      );
    fill(options, found.length ? found.map(option) : h("li.note", nothing));
    open(true);
    return true;
  }

  async function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault();
    if (step && options.hidden) suggest(input.value);
    else if (step && found.length) activate(Math.min(Math.max(active + step, 0), found.length - 1));
    else if (event.key === "Escape") open(false);
    else if (event.key === "Enter" && active >= 0) pick(found[active]);
    else if (event.key === "Enter" && input.value && (await suggest(input.value)) && found.length) {
      pick(found.find((match) => match.id === input.value.trim()) ?? found[0]);
    }
  }

  const suggestSoon = debounced((text) => text === input.value && text !== asked && suggest(text), 150);
  input.addEventListener("input", () => {
    activate(-1);
    suggestSoon(input.value);
  });
  input.addEventListener("click", () => suggest(input.value));
  input.addEventListener("keydown", onKey);
  input.addEventListener("blur", () => open(false));
  options.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  open(false);
  return h("div.search", field(label, input), options);
}
