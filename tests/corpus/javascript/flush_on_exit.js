const output = [];
let text = "";

process.on("exit", () => process.stdout.write(output.join("\n") + "\n"));
process.stdin.setEncoding("utf8");
process.stdin.on("data", (chunk) => (text += chunk));
process.stdin.on("end", () => {
  for (const word of text.trim().split(/\s+/)) output.push(word.normalize("NFD").length);
});
