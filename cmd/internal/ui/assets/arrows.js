// The arrow of a flow, from one call's row to a later one's.

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * It crosses on the first call's own row, and goes down beside the other's lane, so that it covers no call.
 * @param {{x: number, y: number}} from The middle of a call.
 * @param {{x: number, y: number}} to
 * @param {{reach: number, gap: number}} lanes Half a call's width, and the room between two.
 * @param {number} index The flow's, which picks its track in that room.
 * @param {string} number What stands on it, if anything.
 */
export function arrow(from, to, { reach, gap }, index, number) {
  const way = to.x < from.x ? -1 : 1;
  const [start, end] = [from.x + way * reach, to.x - way * (reach + 1)];
  const track = end - way * gap * [0.56, 0.7, 0.42][index % 3];
  const [bend, tip] = [Math.min(7, gap / 5), Math.min(6, gap / 3)];
  const line = `M${start} ${from.y}H${track - way * bend}q${way * bend} 0 ${way * bend} ${bend}V${to.y - bend}q0 ${bend} ${way * bend} ${bend}H${end - way * tip}`;
  const label = { x: track, y: to.y - 27 };
  return shape("g", { "data-flow": index },
    shape("path", { class: "shaft", d: line }),
    shape("path", { d: `M${end} ${to.y}l${-way * tip} ${-tip * 0.7}v${tip * 1.4}z` }),
    ...(number ? [shape("circle", { cx: label.x, cy: label.y, r: 9 }), shape("text", label, number)] : []));
}
