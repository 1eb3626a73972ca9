// Values as people read them.

const MISSING = "–";
const UNITS = { day: 86400, hour: 3600, minute: 60, second: 1 };

export function number(value) {
  if (value === null || value === undefined) return MISSING;
  const digits = Number.isInteger(value) ? 0 : Math.abs(value) < 10 ? 3 : 1;
  return value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });
}

export function counted(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function distance(km) {
  if (km === null) return MISSING;
  return km < 1 ? `${Math.round(km * 1000)}\u00a0m` : `${km.toFixed(km < 100 ? 1 : 0)}\u00a0km`;
}

export function percent(share) {
  return `${(share * 100).toFixed(1)}%`;
}

export function interval(estimate, format = number) {
  if (!estimate) return MISSING;
  const { value, low, high } = estimate;
  return format(value) + (low === null ? "" : ` (${format(low)} to ${format(high)})`);
}

export function age(seconds) {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds >= each) ?? ["second", 1];
  return `${counted(Math.floor(seconds / size), unit)} ago`;
}

export function date(time) {
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** An unnamed venue's title is its category, which need not be said twice. */
export function kindOf({ title, category }) {
  return title === category ? "No name" : category;
}

export function joined(words, type = "conjunction") {
  return new Intl.ListFormat("en-GB", { type }).format(words);
}

export function facts(...parts) {
  return parts.flat().filter(Boolean).join(" · ");
}

export function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
