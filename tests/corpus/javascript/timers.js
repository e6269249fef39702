const { performance } = require("perf_hooks");

const started = performance.now();
const order = [];
setTimeout(() => {
  console.log(order.join(" "), performance.now() - started >= 15, process.hrtime.bigint() > 0n);
}, 20);
Promise.resolve().then(() => order.push("promise"));
process.nextTick(() => order.push("tick"));
