// Times and sizes in words, by the local clock.
import { duration, grouped } from "../../page/assets/format.js";

/** @typedef {string | number} Moment */

const [dayFormat, yearFormat] = [undefined, /** @type {const} */ ("numeric")].map((year) => new Intl.DateTimeFormat("en-US", { year, month: "short", day: "numeric" }));

/** @param {Moment} at */
export const clock = (at) => new Date(at).toTimeString().slice(0, 8);

/**
 * The date, or "" for today.
 * @param {Moment} at
 */
export function day(at) {
  const [date, now] = [new Date(at), new Date()];
  if (date.toDateString() === now.toDateString()) return "";
  return (date.getFullYear() === now.getFullYear() ? dayFormat : yearFormat).format(date);
}

/** @param {Moment} at */
export const moment = (at, seconds = false) => `${day(at)} ${clock(at).slice(0, seconds ? 8 : 5)}`.trim();

/**
 * @param {Moment} from
 * @param {Moment} to
 */
export function lasted(from, to) {
  const micros = Math.max(0, new Date(to).getTime() - new Date(from).getTime()) * 1000;
  const minutes = Math.round(micros / 6e7);
  if (micros >= 1e7 && micros < 1e8) return `${Math.round(micros / 1e6)} s`;
  return minutes < 60 ? duration(micros) : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {number | null} micros */
export const took = (micros) => (micros === null ? "–" : duration(micros));

/** @param {number} tokens */
export const estimate = (tokens) => (tokens ? `~${grouped(tokens)}` : "–");

/**
 * It is rounded, but never to none or to all.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}
