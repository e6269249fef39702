const { Worker, isMainThread, parentPort, workerData } = require("worker_threads");

if (isMainThread) {
  const count = parseInt(require("fs").readFileSync(0, "utf8"));
  new Worker(__filename, { workerData: count }).on("message", (answer) => console.log(answer));
} else {
  parentPort.postMessage(2 ** workerData);
}
