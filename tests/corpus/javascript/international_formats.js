const words = require("fs").readFileSync(0, "utf8").trim().split("\n")[3].split(" ");
const moment = new Date(Date.UTC(2024, 6, 3, 9, 30));

console.log(words.sort((left, right) => left.localeCompare(right)).join(" "));
console.log((1234567.891).toLocaleString(), new Intl.NumberFormat("de-DE").format(1234567.891));
console.log(moment.toLocaleString("en-US", { timeZone: "Asia/Tokyo" }));
console.log(moment.toString());
console.log(new TextDecoder("utf-16le").decode(Buffer.from(words[0], "utf16le")));
