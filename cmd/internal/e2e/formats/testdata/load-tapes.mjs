// Prints the name of each tape in a folder that the cabinets' own loader accepts.
import { pathToFileURL } from "node:url";

const [cabinet = "", folder = ""] = process.argv.splice(2);

/** @type {{ listTapes: (folder: string) => { name: string }[] }} */
const { listTapes } = await import(pathToFileURL(cabinet).href);

for (const { name } of listTapes(folder)) {
  console.log(name);
}
