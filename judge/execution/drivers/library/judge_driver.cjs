// Calls a JavaScript solution. Its arguments are the solution's file, and the plan that base.py makes.
"use strict";
const fs = require("fs");
const path = require("path");

const CALLS_SENT_SINGLY = 200; // as in inside/calls.py
const LINKS = { ListNode: ["next"], TreeNode: ["left", "right"] };
const [file, plan] = [path.join(__dirname, process.argv[2]), JSON.parse(process.argv[3])];
const inputText = fs.readFileSync(0, "utf8");
let exported = {};

process.stdout.write = process.stderr.write.bind(process.stderr);
global.ListNode = function (val = 0, next = null) {
    Object.assign(this, { val, next });
};
global.TreeNode = function (val = 0, left = null, right = null) {
    Object.assign(this, { val, left, right });
};

function send(line) {
    const bytes = Buffer.from(line + "\n");
    for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(1, bytes, sent);
}

function refuse(message, text) {
    send(JSON.stringify([message, text]));
    process.exit(0);
}

// The judge adds judgeLookUp to the end of the solution, to reach what it does not export.
function find(names) {
    for (const name of names) {
        try {
            const found = exported[name] || global.judgeLookUp(name);
            if (typeof found === "function") return found;
        } catch (notDefined) {}
    }
    return null;
}

function make([name, ...parts], plain) {
    if (name === "int" && !Number.isSafeInteger(plain)) refuse("TooNarrow", "an integer of more than 53 bits");
    if (plain === null || !parts.length) return plain;
    if (name === "optional") return make(parts[0], plain);
    if (name === "tuple") return plain.map((item, index) => make(parts[index], item));
    if (name in LINKS) return makeNodes(name, parts[0], plain);
    if (name === "dict") {
        const pairs = plain.map(pair => make(["tuple", ...parts], pair));
        return parts[0][0] === "str" ? Object.fromEntries(pairs) : new Map(pairs);
    }
    const items = plain.map(item => make(parts[0], item));
    return name === "set" ? new Set(items) : items;
}

function makeNodes(name, itemType, values) {
    const [Node, links, nodes] = [find([name]), LINKS[name], []];
    values.forEach((value, index) => {
        if (value === null) return;
        const node = Object.assign(new Node(value), { val: make(itemType, value) });
        for (const link of links) node[link] = null;
        if (index) nodes[Math.floor((index - 1) / links.length)][links[(index - 1) % links.length]] = node;
        nodes.push(node);
    });
    return nodes[0] || null;
}

// What does not fit is written as a mark, as types/codec.py describes.
function write([name, ...parts], value) {
    const array = items => `[${items.join(",")}]`;
    if (value === null || value === undefined) return "null";
    if (name === "optional") return write(parts[0], value);
    if (name === "int" && Number.isInteger(value)) return String(BigInt(value));
    if (typeof value === "string") return JSON.stringify(value);
    if (["number", "bigint", "boolean"].includes(typeof value)) return String(value);
    if (name in LINKS && "val" in value) return array(writeNodes(LINKS[name], parts[0], value));
    const isArray = Array.isArray(value) || ArrayBuffer.isView(value);
    if (name === "dict" && !isArray && !(value instanceof Set)) {
        const pairs = value instanceof Map ? [...value] : Object.entries(value);
        const key = text => (parts[0][0] === "int" && /^-?\d+$/.test(text) ? BigInt(text) : text);
        return array(pairs.map(pair => array([write(parts[0], key(pair[0])), write(parts[1], pair[1])])));
    }
    if (name === "set" ? value instanceof Set : isArray && (name === "list" || name === "tuple")) {
        return array(Array.from(value, (item, index) => write(parts[Math.min(index, parts.length - 1)], item)));
    }
    return JSON.stringify({ "!": value.constructor ? value.constructor.name : "Object" });
}

function writeNodes(links, itemType, first) {
    const [written, indexes, queue] = [[], new Map(), [first]];
    for (const node of queue) {
        if (indexes.has(node)) return [...written, `{"!":${indexes.get(node)}}`];
        if (node === null) {
            written.push("null");
            continue;
        }
        indexes.set(node, written.length);
        written.push(node.val === null || node.val === undefined ? '{"!":"NoneType"}' : write(itemType, node.val));
        for (const link of links) {
            const isMissing = node[link] === null || node[link] === undefined;
            if (!isMissing || links.length > 1) queue.push(isMissing ? null : node[link]);
        }
    }
    return written;
}

function bind(instance, [name, spellings]) {
    const own = spellings.find(spelling => typeof instance[spelling] === "function");
    return own ? instance[own].bind(instance) : refuse("Unfit", name);
}

function run(solution) {
    const [ownerName, main, methods, changed] = plan;
    const [name, spellings, types, answerType] = main;
    // Infinity is JavaScript, though not JSON.
    const input = /Infinity|NaN/.test(inputText) ? (0, eval)(inputText) : JSON.parse(inputText);
    exported = solution;
    const Owner = ownerName && (find([ownerName]) || refuse("Unfit", name));
    const values = types.map((type, index) => make(type, input[index]));
    if (!methods.length) {
        const isStatic = Owner && spellings.some(spelling => typeof Owner[spelling] === "function");
        const call = Owner ? bind(isStatic ? Owner : new Owner(), main) : find(spellings) || refuse("Unfit", name);
        const returned = call(...values);
        send(`["Value",${changed === null ? write(answerType, returned) : write(types[changed], values[changed])}]`);
        return;
    }
    const instance = new Owner(...values);
    const bound = new Map(methods.map(method => [method[0], [bind(instance, method), method[2], method[3]]]));
    const calls = input[input.length - 1];
    let answers = [];
    send('["Value",[]]');
    calls.forEach((call, number) => {
        const [method, argumentTypes, returns] = bound.get(call[0]);
        const returned = method(...argumentTypes.map((type, index) => make(type, call[index + 1])));
        answers.push(returns ? write(returns, returned) : "null");
        if (number < CALLS_SENT_SINGLY || number === calls.length - 1) {
            send(`["Value",[${answers.join(",")}]]`);
            answers = [];
        }
    });
}

if (file.endsWith(".mjs")) eval("import(file)").then(run);
else run(require(file));
