// Plays a seat with MQTT.js, choosing at random: node play-seat.cjs [URL] [SEAT] [CERTIFICATE]
// From another machine, give mqtts://HOST:8883 and the board's certificate.

const { randomBytes } = require("node:crypto");
const { readFileSync } = require("node:fs");
const mqtt = require("mqtt");

const [url = "ws://localhost:9001", seat = "red", certificate] = process.argv.slice(2);
const me = randomBytes(11).toString("hex"); // The client id is the seat's secret.
const mine = `lumiboard/v1/table/client/${me}`;
const client = mqtt.connect(url, { clientId: me, ca: certificate && readFileSync(certificate) });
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
