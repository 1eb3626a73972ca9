// How each column is read, and how much it counts. The address holds these as the API takes them: `weight=size=2`.

import { go, params } from "../../parts/address.js";
import { table } from "../../parts/blocks.js";
import { h } from "../../parts/dom.js";

export const NO_COLUMNS = { colour: null, weight: null, type: null, order: null };

const TYPES = ["number", "ordered", "tags", "label", "name", "ignore"];

/** What the address asks for is shown even if it was refused, so that it can be corrected. */
export function columnsTable(columns) {
  return table(
    "Columns",
    [
      ["Column", (column) => column.name],
      ["Read as", (column) => [typeOf(column), orderOf(column)]],
      ["Weight", weightOf],
    ],
    columns.map((column) => ({ ...column, type: stated("type", column.name) ?? column.type })),
  );
}

/** The change to the address that sets a column's type, weight or order, or with no value takes it away. */
export function withColumn(parameter, name, value) {
  const others = params()
    .getAll(parameter)
    .filter((entry) => columnOf(entry) !== name);
  return { [parameter]: value ? [...others, `${name}=${value}`] : others };
}

function stated(parameter, name) {
  return params()
    .getAll(parameter)
    .find((entry) => columnOf(entry) === name)
    ?.slice(name.length + 1);
}

/** A name may hold `=`, and a label `<=` or `>=`. */
function columnOf(entry) {
  return entry.slice(0, Math.max(entry.indexOf("="), entry.replace(/[<>]=/g, "  ").lastIndexOf("=")));
}

function typeOf(column) {
  const onchange = ({ target: { value } }) =>
    go({
      ...withColumn("type", column.name, value),
      ...withColumn("order", column.name, value === "ordered" && firstOrder(column)),
    });
  const options = TYPES.map((each) => h("option", { selected: each === column.type }, each));
  return h("select", { ...named("type", column), onchange }, options);
}

function orderOf(column) {
  const value = column.type === "ordered" && (stated("order", column.name) ?? asLine(column.order));
  const onchange = ({ target }) =>
    go(withColumn("order", column.name, target.value.trim() || firstOrder(column)));
  return value
    ? h("label.order", h("small", "Lowest first"), h("input", { ...named("order", column), value, onchange }))
    : null;
}

/** Numbers have an order already. Labels start in that of the alphabet. */
function firstOrder({ values, labels }) {
  if (values.every((value) => value === null || typeof value === "number")) return null;
  const distinct = [...new Set(labels)].filter((label) => label !== null);
  return asLine(distinct.sort(new Intl.Collator("en", { numeric: true }).compare));
}

function asLine(labels) {
  return labels.map((label) => (/[",]/.test(label) ? `"${label.replaceAll('"', '""')}"` : label)).join(", ");
}

function weightOf(column) {
  const disabled = ["name", "ignore"].includes(column.type);
  return h("input", {
    type: "number",
    min: 0,
    step: "any",
    value: disabled ? null : (stated("weight", column.name) ?? column.weight),
    disabled,
    onchange: ({ target }) => go(withColumn("weight", column.name, target.value)),
    ...named("weight", column),
  });
}

function named(parameter, { name }) {
  return { "aria-label": `The ${parameter} of ${name}`, "data-key": `${parameter} ${name}` };
}
