// The what-if page's answers for the printed book: deno run -R answer.js FILES RACE,RACE QUERY...

import { answer, prepare } from "./scenario.js";

const [files, ids, ...queries] = Deno.args;
const index = JSON.parse(Deno.readTextFileSync(`${files}.json`));
const model = prepare(index, Deno.readFileSync(`${files}.bin`).buffer);
const races = model.races.filter(({ id }) => ids.split(",").includes(id));
const rows = queries.map((query) => {
  const { chance, chambers, odds } = answer(model, new URLSearchParams(query));
  if (!chambers) return {};
  return Object.fromEntries([
    ["chance", chance],
    ...Object.entries(chambers).map(([office, its]) => [office, its.dem_control_prob]),
    ...races.map((race) => [race.id, odds(race).chances[race.sides[0]]]),
  ]);
});
console.log(JSON.stringify(rows));
