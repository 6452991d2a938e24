// Loaded into a Node-RED process under test, to carry messages and statuses over its IPC channel.
/* global module, process */
module.exports = (RED) => {
  RED.nodes.registerType("helper", function (config) {
    RED.nodes.createNode(this, config);
    this.on("input", (message) => process.send({ kind: "messages", id: this.id, item: message }));
  });
  RED.events.on("node-status", ({ id, status }) => process.send({ kind: "statuses", id, item: status ?? {} }));
  RED.events.on("flows:started", () => process.send({ kind: "started" }));
  process.on("message", ({ id, message }) => RED.nodes.getNode(id).receive(message));
  process.on("disconnect", () => process.exit(1));
};
