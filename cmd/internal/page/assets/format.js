// Numbers in words.

/** @param {number} n */
export const grouped = (n) => n.toLocaleString("en-US");

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} micros */
export function duration(micros) {
  if (micros < 1e3) return `${micros} µs`;
  if (micros < 1e6) return `${(micros / 1e3).toFixed(micros < 1e5 ? 1 : 0)} ms`;
  const seconds = Math.round(micros / 1e6);
  return seconds < 100 ? `${(micros / 1e6).toFixed(2)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
