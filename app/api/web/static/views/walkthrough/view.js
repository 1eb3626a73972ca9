import { adjust, go, param, params, toggled } from "../../parts/address.js";
import { post, remembering } from "../../parts/api.js";
import { card } from "../../parts/blocks.js";
import { MEASURES, choice, segments } from "../../parts/controls.js";
import { h, refill } from "../../parts/dom.js";
import { createEditor } from "./editor.js";
import { createEquations } from "./equations.js";

export const title = "How it works";
export const purpose =
  "From raw check-ins to a recommendation in three steps. Point at any number to see where it comes from.";

const EXAMPLE = Object.entries({
  ana: ["bakery", "café", "park"],
  ben: ["café", "museum", "park"],
  cem: ["bar", "cinema"],
  dot: ["bakery", "café", "cinema"],
  eli: ["bar", "café", "cinema", "park"],
})
  .flatMap(([user, items]) => items.map((item) => `${user},${item}`))
  .join("\n");

const STEPS = [
  [
    "1. Lines become a matrix",
    "A has a row for each user and a column for each item. Point at a cell to find its line, or at a line to find its cell.",
  ],
  [
    "2. Items that go together",
    "Each cell compares one item's users, a row of Aᵀ, with another's, a column of A.",
  ],
  [
    "3. A history becomes weights",
    "Tick where you have been. The heaviest item that you have not seen is recommended.",
  ],
];

export function mount(root) {
  let equations = null;
  let typed = null;
  const editor = createEditor({
    onEdit: (text) => adjust({ lines: (typed = text || "\n") }),
    onPoint: (line) => equations?.pointAtLine(line),
  });
  const { cooccurrence, ...others } = MEASURES;
  const measure = choice("Compare items by", "measure", [
    ["cooccurrence", `${cooccurrence} (dot product)`],
    ...Object.entries(others),
  ]);
  const fresh = { lines: null, been: null, ticked: null };
  const source = segments(
    "Lines to start from",
    "source",
    [
      ["", "An example"],
      ["graph", "Loaded data"],
    ],
    fresh,
  );
  const slots = STEPS.map(() => h("div.equation"));
  const lines = card("Raw lines", "Each is user,item. Edit them.", editor.element);
  root.append(
    h("div.toolbar", source, measure.element, h("button", { onclick: () => go(fresh) }, "Start again")),
    h(
      "div.walkthrough",
      lines,
      h(
        "div.steps.result",
        STEPS.map(([name, note], index) => card(name, note, slots[index])),
      ),
    ),
  );

  const walk = (body) => post("similarity/walkthrough", body);
  const [loadSlice, loadItems] = [remembering(walk), remembering(walk)];

  return async function update(wait) {
    let text = param("lines");
    text ??=
      param("source") === "graph" ? (await wait(loadSlice({ slice: { n: 6, users: 6 } })))[0].lines : EXAMPLE;
    editor.show(text, text === typed);
    typed = null;
    // An edit may have removed an item that was ticked, so the items come first.
    const [{ items }] = await wait(loadItems({ lines: text }));
    const ticked = () =>
      param("ticked")
        ? params()
            .getAll("been")
            .filter((item) => items.includes(item))
        : items.slice(0, 1);
    const vector = Object.fromEntries(ticked().map((item) => [item, 1]));
    const [steps] = await wait(walk({ lines: text, vector, measure: measure.value() }));
    const onToggle = (item) => adjust({ ticked: "own", been: toggled(ticked(), item) });
    equations = createEquations(steps, { rawLine: editor.line, onToggle });
    slots.forEach((slot, index) => refill(slot, equations.parts[index]));
  };
}
