const fs = require("fs");

function main(text) {
  const words = text.match(/\p{L}+/gu);
  fs.writeFileSync("/dev/stdout", JSON.stringify(words) + "\n");
}

if (require.main === module) main(fs.readFileSync("/dev/stdin", "utf8"));
