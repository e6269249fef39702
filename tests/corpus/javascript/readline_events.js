const readline = require("readline");

const reader = readline.createInterface({ input: process.stdin, output: process.stdout, terminal: false });
const lines = [];
reader.on("line", (line) => lines.push(line));
reader.on("close", () => {
  console.table(lines.map((line) => ({ letters: line.length, words: line.split(" ").length })));
  process.exit(0);
});
