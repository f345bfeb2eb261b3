// Preloaded into a server that has no setting for its address. It listens on a free port of 127.0.0.1, whatever it
// asked for, and sends the address to the parent process.
import { Server } from "node:net";

const { listen } = Server.prototype;

Server.prototype.listen = function (...given) {
  this.once("listening", () => process.send(this.address()));
  const onListening = given.find((argument) => typeof argument === "function");
  return listen.call(this, { host: "127.0.0.1", port: 0 }, onListening);
};

// So that a test process that is killed leaves no server behind.
process.on("disconnect", () => process.exit());
