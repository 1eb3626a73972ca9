// The category filter. It takes part of a name, as in "coffee", and suggests the whole ones.

import { go, params } from "./address.js";
import { list, remembering } from "./api.js";
import { field } from "./controls.js";
import { fill, h, unlessSame } from "./dom.js";
import { counted, joined } from "./format.js";

const MOST = 100; // that one request takes
const NAMED = 3;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function categoryFilter() {
  const suggestions = h("datalist", { id: "categories" });
  const onchange = ({ target }) => go({ category: target.value.trim() });
  const input = h("input", {
    type: "search",
    list: "categories",
    placeholder: "Any",
    "data-param": "category",
    onchange,
  });
  const load = remembering(() => list("categories"));
  const suggest = unlessSame((names) =>
    fill(
      suggestions,
      names.map((value) => h("option", { value })),
    ),
  );

  /** The request's `filters`, and a `remark` on what the text was taken for. Naming a travel category allows travel. */
  async function read() {
    const [known, asked] = [await load(), params().getAll("category")];
    suggest(known.map(({ name }) => name).sort());
    const meant = asked.flatMap((text) => meantBy(text, known)).slice(0, MOST);
    const category = meant.map(({ name }) => name);
    const others = category.length > NAMED ? [counted(category.length - NAMED, "other")] : [];
    return {
      filters: { category, include_travel: meant.length > 0 && meant.every(({ travel }) => travel) },
      remark:
        String(category) !== String(asked) && `Showing ${joined([...category.slice(0, NAMED), ...others])}`,
    };
  }

  return { element: field("Category", input, suggestions), read };
}

/** Text that fits none is passed on, and the API says what it might be a slip for. */
function meantBy(text, known) {
  const same = known.filter(({ name }) => folded(name) === folded(text));
  const holding = known.filter(({ name }) => folded(name).includes(folded(text)));
  return [same, holding, [{ name: text }]].find((found) => found.length);
}
