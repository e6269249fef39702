const os = require("os");

const numbers = require("fs").readFileSync(0, "utf8").split("\n")[1].split(" ").map(Number);
const shares = os.cpus().map(() => []);
numbers.forEach((number, index) => shares[index % shares.length].push(number));

const totals = shares.map(async (share) => share.reduce((total, number) => total + number, 0));
Promise.all(totals).then((parts) => console.log(parts.reduce((total, part) => total + part)));
