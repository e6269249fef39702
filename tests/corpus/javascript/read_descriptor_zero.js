const fs = require("fs");

const lines = fs.readFileSync(0, "utf8").trim().split("\n");
const numbers = lines[1].split(" ").map(Number);
numbers.sort((left, right) => left - right);

console.log(numbers.join(" "));
console.log(numbers.reduce((product, number) => product * BigInt(number) ** 5n, 1n).toString());
fs.writeSync(1, lines[3].toUpperCase() + "\n");
