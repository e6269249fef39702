const size = parseInt(require("fs").readFileSync(0, "utf8")) * 12500;
const next = Array.from({ length: size }, (_, node) => node + 1);

function pathLength(node) {
  return node === size ? 0 : 1 + pathLength(next[node]);
}

console.log(pathLength(0));
