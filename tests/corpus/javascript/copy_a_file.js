const fs = require("fs");

fs.writeFileSync("notes.txt", fs.readFileSync(0));
fs.mkdirSync("backup");
fs.copyFileSync("notes.txt", "backup/notes.txt");
fs.renameSync("notes.txt", "old.txt");
console.log(fs.readdirSync(".").sort());
console.log(fs.statSync("backup/notes.txt").size);
