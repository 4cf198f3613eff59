// Number formatting.

export const integer = (number) => number.toLocaleString("en");
export const plural = (count, noun) => `${integer(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

/** One decimal, unless that would hide the number or run off the line. */
export function formatNumber(number, signed = false) {
  const size = Math.abs(number);
  const digits = size > 0 && size < 0.1 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 1 };
  const notation = size >= 1e9 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  const signDisplay = signed ? "exceptZero" : "auto";
  return (number || 0).toLocaleString("en", { ...digits, notation, signDisplay }).replace("-", "−");
}
