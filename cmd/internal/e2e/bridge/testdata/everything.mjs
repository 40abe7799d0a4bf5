// Runs server-everything, whose path and transport are the arguments, on loopback
// alone, and prints its origin. By itself it would listen on every interface.
import { Server } from "node:net";
import { pathToFileURL } from "node:url";

/** @import { AddressInfo } from "node:net" */

const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  this.once("listening", () => console.log(`origin http://127.0.0.1:${/** @type {AddressInfo} */ (this.address()).port}`));
  return Reflect.apply(listen, this, [Number(process.env.PORT), "127.0.0.1"]);
};
const [program = ""] = process.argv.splice(2, 1);
await import(pathToFileURL(program).href);
