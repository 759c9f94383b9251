// Plays a seat with MQTT.js over WebSocket, choosing at random: node play-seat.cjs [URL] [SEAT]

const { randomBytes } = require("node:crypto");
const mqtt = require("mqtt");

const [url = "ws://localhost:9001", seat = "red"] = process.argv.slice(2);
const me = randomBytes(11).toString("hex"); // The client id is the seat's secret.
const mine = `lumiboard/v1/table/client/${me}`;
const client = mqtt.connect(url, { clientId: me });
const ask = (op, fields) => client.publish(`${mine}/request`, JSON.stringify({ id: op, op, ...fields }), { qos: 1 });

client.on("connect", () => {
  client.subscribe([`${mine}/view`, `${mine}/response`], () => ask("join", { seat, name: "MQTT.js" }));
});

client.on("message", (_topic, payload) => {
  const { id, seq, actions, error } = JSON.parse(payload);
  if (actions?.length) ask("act", { seq, action: actions[Math.floor(Math.random() * actions.length)] });
  else if (error?.code === "too_frequent") setTimeout(() => ask("sync"), 100);
  else if (error && id === "join") throw new Error(error.message);
});
