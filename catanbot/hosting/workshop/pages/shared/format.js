// Number formatting.

export const integer = (number) => number.toLocaleString("en");
export const plural = (count, noun) => `${integer(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

/** In points of a percentage, such as a change in a win rate. */
export const points = (share) => formatNumber(Math.round(1000 * share) / 10, true);

export const dateAndTime = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The name is cut short, and never the number, since a menu shows only so much. */
export function versionLabel({ name, number }) {
  const letters = [...name];
  return `${letters.length > 20 ? `${letters.slice(0, 19).join("")}…` : name}, version ${number}`;
}

/** At least `decimals` decimals and three digits, unless that would run off the line. */
export function formatNumber(number, signed = false, decimals = 1) {
  const size = Math.abs(number);
  const notation = size >= 1e9 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  const digits = { maximumFractionDigits: decimals, maximumSignificantDigits: 3, roundingPriority: "morePrecision" };
  const signDisplay = signed ? "exceptZero" : "auto";
  return (number || 0).toLocaleString("en", { ...digits, notation, signDisplay }).replace("-", "−");
}

/** The fewest decimals, up to six, that tell these numbers apart. */
export function decimalsFor(numbers) {
  const distinct = (decimals) => new Set(numbers.map((each) => formatNumber(each, false, decimals))).size;
  return [1, 2, 3, 4, 5, 6].find((decimals) => distinct(decimals) === distinct(6));
}
