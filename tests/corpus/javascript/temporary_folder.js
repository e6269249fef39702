const fs = require("fs").promises;
const os = require("os");
const path = require("path");

async function main() {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), "spill-"));
  const file = path.join(folder, "squares.txt");
  for (const number of [1, 2, 3]) await fs.appendFile(file, `${number * number} `);
  console.log((await fs.readFile(file, "utf8")).trim());
  await fs.unlink(file);
  await fs.rmdir(folder);
}

main();
