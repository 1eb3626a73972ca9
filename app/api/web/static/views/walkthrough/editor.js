// Editable raw lines. A text area cannot colour its lines, so it is transparent, over a copy that can.

import { debounced, fill, h } from "../../parts/dom.js";

/** `onPoint(number)` hears which line the pointer or the caret is on, from 1; null means none. */
export function createEditor({ onEdit, onPoint }) {
  const copy = h("div.copy", { "aria-hidden": "true" });
  const area = h("textarea", { "aria-label": "Raw lines of user,item", wrap: "off", spellcheck: "false" });
  const element = h("div.editor", h("div", copy, area));
  const mirror = () =>
    fill(
      copy,
      area.value.split("\n").map((line) => h("div", line)),
    );
  const pointAtCaret = () => onPoint(area.value.slice(0, area.selectionStart).split("\n").length);
  const editSoon = debounced(() => area.isConnected && onEdit(area.value), 300);
  let given = null;

  area.addEventListener("input", () => {
    given = null;
    mirror();
    editSoon();
  });
  area.addEventListener("mousemove", ({ offsetY }) =>
    onPoint(Math.floor(offsetY / copy.firstChild.offsetHeight) + 1),
  );
  for (const name of ["keyup", "click"]) area.addEventListener(name, pointAtCaret);
  for (const name of ["mouseleave", "blur"]) area.addEventListener(name, () => onPoint(null));

  return {
    element,
    /** `typed` is whether the text came from this editor, where the typing may since have gone on. */
    show(text, typed) {
      if (!typed && text !== given) area.value = given = text;
      mirror();
    },
    strike(numbers) {
      [...copy.children].forEach((line, index) =>
        line.classList.toggle("struck", numbers.includes(index + 1)),
      );
    },
    line: (number) => copy.children[number - 1],
  };
}
