import { basename } from "path";
import { createInterface } from "readline";
import { fileURLToPath } from "url";

async function main() {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log([...line].reverse().join(""));
  }
  console.log(basename(fileURLToPath(import.meta.url)), process.argv.length);
}

main();
