// Loaded into a Node-RED process under test, to carry messages and statuses over its IPC channel.
/* global module, process */
module.exports = (RED) => {
  RED.nodes.registerType("helper", function (config) {
    RED.nodes.createNode(this, config);
    this.on("input", (message) => process.send({ kind: "messages", id: this.id, item: message }));
  });
  RED.events.on("node-status", ({ id, status }) => process.send({ kind: "statuses", id, item: status ?? {} }));

  // A deploy is answered before its flows have started. Messages wait for them.
  let waiting = [];
  const deliver = ({ id, message }) => RED.nodes.getNode(id).receive(message);
  RED.events.on("flows:stopping", () => (waiting ??= []));
  RED.events.on("flows:started", () => {
    waiting?.forEach(deliver);
    waiting = undefined;
    process.send({ kind: "started" });
  });
  process.on("message", (sent) => (waiting ? waiting.push(sent) : deliver(sent)));
  process.on("disconnect", () => process.exit(1));
};
