// How each column is read, and how much it counts.

import { go, params } from "../../parts/address.js";
import { table } from "../../parts/blocks.js";
import { h } from "../../parts/dom.js";

const TYPES = ["number", "ordered", "tags", "label", "name", "ignore"];

export function columnsTable(columns) {
  return table(
    "Columns",
    [
      ["Column", (column) => column.name],
      ["Read as", typeOf],
      ["Weight", weightOf],
    ],
    columns,
  );
}

function typeOf({ name, type }) {
  const options = TYPES.map((each) => h("option", { selected: each === type }, each));
  return h("select", bound("type", name), options);
}

function weightOf({ name, type, weight }) {
  const disabled = ["name", "ignore"].includes(type);
  return h("input", {
    type: "number",
    min: 0,
    step: "any",
    value: disabled ? null : weight,
    disabled,
    ...bound("weight", name),
  });
}

/** The address holds these as the API takes them: `weight=column=2`. */
function bound(parameter, column) {
  const onchange = ({ target }) => {
    const others = params()
      .getAll(parameter)
      .filter((entry) => entry.slice(0, entry.lastIndexOf("=")) !== column);
    go({ [parameter]: target.value ? [...others, `${column}=${target.value}`] : others });
  };
  return { "aria-label": `The ${parameter} of ${column}`, "data-key": `${parameter} ${column}`, onchange };
}
