// The wasm build gives the suites' answers, and reads what the command line reads.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import wasm from "./library.js";

const file = (name) => readFileSync(new URL(`../../${name}`, import.meta.url));
const lines = (name) => String(file(name)).trim().split("\n");
const question = (given) => JSON.stringify([JSON.stringify(given), false]);

for (const suite of ["judge", "exact8", "exact64-edge", "exact-mid", "exact-maze", "stride8", "stride8-edge"]) {
  test(suite, () => {
    const expected = lines(`suites/${suite}.ans`).map((verdict) => verdict.toLowerCase());
    assert.deepEqual(wasm.verdicts(file(`suites/${suite}.in`)).trim().split("\n"), expected);
  });
}

test("counts by length and paths, under every kind of clue", () => {
  for (const { by_length: counts, ...given } of lines("suites/clues.jsonl").map((line) => JSON.parse(line))) {
    const asked = question(given);
    const expected = Object.entries(counts).map(([length, paths]) => [Number(length), String(paths)]);
    assert.deepEqual(JSON.parse(wasm.count(asked)), expected, asked);
    assert.equal(JSON.parse(wasm.find(asked, true, 0)).length, expected.at(-1)?.[0] ?? null, asked);
  }
});

test("a count past 64 bits (OEIS A007764)", () => {
  const counts = JSON.parse(wasm.count(question({ board: Array(10).fill(".........."), start: [0, 0], target: [9, 9] })));
  assert.equal(counts.reduce((sum, [, paths]) => sum + BigInt(paths), 0n), 41044208702632496804n);
});

test("numbers past 32 bits do not wrap round", () => {
  const wide = 2 ** 32;
  const solve = (given) => wasm.verdicts(Buffer.from(JSON.stringify({ board: ["S..", "...", "..D"], ...given })));
  for (const ends of [{}, { target: "any" }, { start: "any", target: "any" }]) {
    for (const rule of [{ length: wide + 4 }, { strides: [wide - 1, 3] }, { strides: [wide / 2, wide / 2] }, { at: [[wide + 1, 0, 1]] }]) {
      assert.equal(solve({ ...ends, ...rule }), "no\n", JSON.stringify([ends, rule]));
    }
  }
  for (const place of [{ start: [wide, 1] }, { via: [[wide, 1]] }, { fences: [[wide, 1, "R"]] }]) {
    assert.throws(() => solve({ length: 4, ...place }), /outside|expected a/);
  }
});
