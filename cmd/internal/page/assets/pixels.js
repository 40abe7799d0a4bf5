// The pixel lettering and the ghost, drawn here because the page can fetch no font or image.

/**
 * Five rows a letter, parted by spaces.
 * @type {Record<string, string>}
 */
const glyphs = {
  A: ".##. #..# #### #..# #..#",
  C: ".### #... #... #... .###",
  D: "###. #..# #..# #..# ###.",
  E: "#### #... ###. #... ####",
  F: "#### #... ###. #... #...",
  I: "### .#. .#. .#. ###",
  K: "#..# #.#. ##.. #.#. #..#",
  L: "#... #... #... #... ####",
  M: "#...# ##.## #.#.# #...# #...#",
  O: ".##. #..# #..# #..# .##.",
  P: "###. #..# ###. #... #...",
  R: "###. #..# ###. #..# #..#",
  S: ".### #... .##. ...# ###.",
  U: "#..# #..# #..# #..# .##.",
  Y: "#...# #...# .###. ..#.. ..#..",
};

/** @param {string[]} rows */
function sprite(rows) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const path = svg.appendChild(document.createElementNS(namespace, "path"));
  const runs = rows.flatMap((row, y) => [...row.matchAll(/#+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`));
  path.setAttribute("d", runs.join(""));
  svg.setAttribute("viewBox", `0 0 ${rows[0].length} ${rows.length}`);
  svg.setAttribute("class", "pixels");
  return svg;
}

/** @param {string} text */
export function pixelText(text) {
  const letters = text.toUpperCase().split("").map((letter) => (glyphs[letter] ?? ". . . . .").split(" "));
  const svg = sprite([0, 1, 2, 3, 4].map((y) => letters.map((rows) => rows[y]).join(".")));
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", text);
  return svg;
}

export function ghost() {
  const svg = sprite([".#####.", "#######", "##.##.#", "##.##.#", "#######", "#######", "#.#.#.#"]);
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("ghost");
  return svg;
}
