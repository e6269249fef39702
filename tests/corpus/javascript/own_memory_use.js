const limit = parseInt(require("fs").readFileSync(0, "utf8")) * 100000;
const composite = new Uint8Array(limit);
let primes = 0;
for (let number = 2; number < limit; number++) {
  if (composite[number]) continue;
  primes++;
  for (let multiple = number * number; multiple < limit; multiple += number) composite[multiple] = 1;
}
console.error("heap used:", process.memoryUsage().heapUsed);
console.log(primes);
