// Readies a new engine, and returns the function that runs the author's code in it.
(function (now, seed, maxLines, maxLineLength) {
  "use strict";
  const { tell } = globalThis;
  delete globalThis.tell;
  const { parse, stringify, rawJSON } = JSON;
  const maxDepth = 200;

  Date.now = () => now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (Real) => new Real(now).toString(),
    construct: (Real, args, target) => Reflect.construct(Real, args.length ? args : [now], target),
  });

  if (seed) {
    // The top 53 bits of a 64-bit linear congruential generator.
    let state = BigInt(`0x${seed.slice(0, 16)}`);
    Math.random = () => {
      state = (state * 6364136223846793005n + 1442695040888963407n) % 2n ** 64n;
      return Number(state >> 11n) / 2 ** 53;
    };
  }

  // An integer that a Number would round is a BigInt, and goes back to JSON with every digit.
  BigInt.prototype.toJSON = function () {
    return rawJSON(String(this));
  };
  const exact = (_, value, { source }) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  const read = (json) => (/\d{16}/.test(json) ? parse(json, exact) : parse(json));

  class Unfit extends Error {}

  // write refuses what JSON.stringify would quietly lose.
  function write(root) {
    const path = [];
    const within = new Set();
    const refuse = (what) => {
      const steps = path.slice(0, 20).map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`));
      throw new Unfit(`result${steps.join("")} ${what}`);
    };
    const member = (value, key) => {
      path.push(key);
      const made = plain(value);
      path.pop();
      return made;
    };
    function plain(value) {
      const type = typeof value;
      if (type === "function" || type === "symbol") refuse(`is a ${type}, which JSON cannot hold`);
      if (type === "number" && !Number.isFinite(value)) refuse(`is ${value}, which JSON cannot hold`);
      if (type !== "object" || value === null || JSON.isRawJSON(value)) return value;
      if (within.has(value)) refuse("contains itself, which JSON cannot hold");
      if (within.size >= maxDepth) refuse(`is nested more than ${maxDepth} deep`);
      within.add(value);
      const made = composite(value);
      within.delete(value);
      return made;
    }
    function composite(value) {
      if (Array.isArray(value)) return value.map(member);
      if (value instanceof Date && Number.isNaN(value.getTime())) refuse("is an invalid Date");
      if (value instanceof Promise) refuse("is a promise; await it");
      if (value instanceof ArrayBuffer || value instanceof DataView) refuse("is raw bytes; return text or a list");
      if (typeof value.toJSON === "function") return plain(value.toJSON());
      if (value instanceof Error || value instanceof RegExp) return String(value);
      if (value instanceof Number || value instanceof String || value instanceof Boolean) return plain(value.valueOf());
      const isMap = value instanceof Map;
      if (!isMap && Symbol.iterator in value) return Array.from(value, member);
      const made = Object.create(null);
      for (const key of isMap ? value.keys() : Object.keys(value)) {
        if (Object(key) === key) refuse("is a Map with an object for a key, which JSON cannot hold");
        made[key] = member(isMap ? value.get(key) : value[key], key);
      }
      return made;
    }
    return stringify(plain(root)) ?? "null";
  }

  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return write(value);
    } catch (unfit) {
      return `[${unfit.message.replace(/^result/, "object")}]`;
    }
  }

  let logged = 0;
  function log(...values) {
    if (++logged === maxLines + 1) tell("truncated", "", "");
    if (logged > maxLines) return;
    const line = values.map(show).join(" ");
    tell("log", line.slice(0, maxLineLength), "");
    if (line.length > maxLineLength) tell("truncated", "", "");
  }
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  // The host is told of a failure only once the code's frames, and so its memory, have been let go.
  return (body, json) => {
    (async () => tell("result", write(await body(read(json))), ""))().catch((error) => {
      if (error instanceof Unfit) tell("unfit", error.message.slice(0, maxLineLength), "");
      else tell("thrown", show(error) || "an empty text was thrown", String(error?.stack));
    });
  };
});
