const crypto = require("crypto");
const zlib = require("zlib");

const data = require("fs").readFileSync(0);
console.log(crypto.createHash("sha256").update(data).digest("hex"));
console.log(crypto.randomBytes(16).length);
zlib.gzip(data, (error, packed) => {
  console.log(error, zlib.gunzipSync(packed).equals(data));
});
