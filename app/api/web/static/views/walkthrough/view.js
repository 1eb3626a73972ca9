import { adjust, param, params, toggled } from "../../parts/address.js";
import { isEmpty, nothingLoaded } from "../../parts/advice.js";
import { post, remembering } from "../../parts/api.js";
import { card } from "../../parts/blocks.js";
import { MEASURES, button, choice, segments } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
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
  let ticks = []; // they go into the address with an edit, which might otherwise change the first item
  const editor = createEditor({
    onEdit: (text) =>
      adjust({ lines: (typed = text || "\n"), been: params().has("been") ? params().getAll("been") : ticks }),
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
  const [remarks, nothing] = [h("p.remarks", { role: "status" }), h("div")];
  const lines = card("Raw lines", "Each is user,item. Edit them.", editor.element, remarks);
  const steps = h(
    "div.steps.result",
    STEPS.map(([name, note], index) => card(name, note, slots[index])),
  );
  const board = h("div.walkthrough", lines, steps);
  root.append(h("div.toolbar", source, measure.element, button("Start again", fresh)), nothing, board);

  const walk = (body) => post("similarity/walkthrough", body);
  const [loadSlice, loadItems] = [remembering(walk), remembering(walk)];

  async function showSteps(wait, text) {
    // An edit may have removed an item that was ticked, so the items come first.
    const [{ items }] = await wait(loadItems({ lines: text }));
    const ticked = () => {
      const left = params()
        .getAll("been")
        .filter((item) => items.includes(item));
      return left.length || param("ticked") ? left : items.slice(0, 1);
    };
    ticks = ticked();
    const vector = Object.fromEntries(ticks.map((item) => [item, 1]));
    const [answer] = await wait(walk({ lines: text, vector, measure: measure.value() }));
    const onToggle = (item) => adjust({ ticked: "own", been: toggled(ticked(), item) });
    const unused = unusedLines(answer);
    equations = createEquations(answer, { rawLine: editor.line, onToggle });
    slots.forEach((slot, index) => fill(slot, equations.parts[index]));
    editor.strike([...unused.keys()]);
    fill(remarks, [...unused.values()].slice(0, 3).join(" "));
  }

  return async function update(wait) {
    let text = param("lines") ?? (param("source") === "graph" ? null : EXAMPLE);
    board.hidden = text === null && (await wait(isEmpty()))[0];
    fill(nothing, board.hidden && nothingLoaded());
    if (board.hidden) return;
    text ??= (await wait(loadSlice({ slice: { n: 6, users: 6 } })))[0].lines;
    editor.show(text, text === typed);
    typed = null;
    // A line that is half typed is no reason to take the last good steps away.
    await showSteps(wait, text).catch((error) => {
      if (error.problem?.status !== 422) throw error;
      fill(remarks, h("span.complaint", error.message));
    });
  };
}

/** By number, why a line that holds something does not count. */
function unusedLines({ lines, entries }) {
  const last = new Map(entries.map(({ user, item, line }) => [`${user} ${item}`, line]));
  const replaced = entries
    .map(({ user, item, line }) => [line, last.get(`${user} ${item}`)])
    .filter(([line, winner]) => line !== winner)
    .map(([line, winner]) => [
      line,
      `Line ${winner} replaces line ${line}: the last of a repeated pair wins.`,
    ]);
  const first = lines.split("\n").findIndex((line) => !/^[\s,;]*$|^\s*#/.test(line)) + 1;
  const headings = first < entries[0].line ? [[first, `Line ${first} is read as headings.`]] : [];
  return new Map([...headings, ...replaced]);
}
