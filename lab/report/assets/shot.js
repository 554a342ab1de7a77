// One shot: what was seen, why the agent shot there, and what came of it.

const MEASURES = { gain: "the expected gain on our best score", expected_points: "expected points" };
const PRIZES = ["pig", "tnt"];
const OBSTACLES = { pig: "a pig", hill: "a hill", ground: "the ground" };
const LEGEND = "Gain counts the birds that follow. Points and Clears are of this shot alone. ";

let shown = null;
let picked = null;

const isOn = (id) => byId(id).checked;
const degrees = (option) => `${((option.angle * 180) / Math.PI).toFixed(1)}°`;
const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
const countLeft = (seen, isPig) => seen.scene.bodies.filter((body) => (body.material === "pig") === isPig).length;
const paragraph = (text, kind = "") => text && html("p", { class: kind }, text);

// `shot` is a step with its attempt, and with its parts in place of their keys. A part that is gone is null.
function showShot(shot) {
  const options = shot.decision?.options ?? [], fired = options.find((option) => option.chosen);
  picked = (shown?.id === shot.id && options.find((option) => option.rank === picked?.rank)) || fired;
  shown = { ...shot, options, fired };
  const { attempt } = shot;
  fill(byId("title"), `Level ${attempt.level ?? "?"}, shot ${shot.place + 1} of ${attempt.steps.length}`,
    html("span", { class: "faint" }, ` attempt\u00a0${attempt.number}\u00a0·\u00a0${clock(shot.seconds)}`));
  fill(byId("why"), paragraph(shot.decision?.reason, "reason"), paragraph(why(shown)));
  fill(byId("outcome"), outcome(shown));
  fill(byId("ending"), paragraph(whyGivenUp(shown)), shot.notes.map((note) => paragraph(note, "warning")));
  pick(picked);
}

function why({ decision, options, fired }) {
  if (!decision) return "This shot's details are no longer kept.";
  if (!fired) return "The recording does not say.";
  const isInTheWay = fired.meets && (!fired.kind || (PRIZES.includes(fired.kind) && fired.kind !== fired.meets));
  const meeting = isInTheWay && `on a flight that first meets ${OBSTACLES[fired.meets] ?? fired.meets}`;
  const way = [`It fired at ${degrees(fired)}`, fired.kind && `for the ${fired.kind}`, meeting].filter(Boolean).join(", ");
  if (!decision.count) return `${way}. It listed no options${decision.reason ? "" : " and gave no reason"}.`;
  if (!fired.rank) return `${way}, which is not among the ${counted(decision.count, "option")} that it listed.`;
  if (decision.count === 1) return `${way}: its only option.`;
  const rival = options.find((option) => option !== fired), worth = (option) => points(option[decision.measure]);
  const standing = fired.rank === 1 ? "the best" : `number ${fired.rank}`;
  return `${way}: ${standing} of ${decision.count} options by ${MEASURES[decision.measure]}, ` +
    `${worth(fired)} against ${worth(rival)} for the ${fired.rank === 1 ? "next" : "best"}.`;
}

function outcome({ attempt, place, fired, before, after, trail, points: earned, isOver }) {
  if (!isOver && attempt.is_cleared && !attempt.ending) return paragraph("No pig was left, but the win was not seen.");
  if (!isOver) return paragraph(isLive && !attempt.ending ? "No result yet." : "Its end was not seen.");
  const expected = fired?.expected_points, gap = earned - expected;
  const change = (name, isPig) => paragraph(`${name} ${countLeft(before, isPig)} → ${countLeft(after, isPig)}`);
  const ending = `${attempt.ending?.replace(/./, (it) => it.toUpperCase())}${attempt.score ? ` with ${points(attempt.score)}` : ""}`;
  return [
    paragraph(earned == null ? "Its points could not be read." : `${points(earned)} points`, "reason"),
    expected != null && paragraph(`Predicted ${points(expected)}${earned == null ? "" : ` (${gap < 0 ? "−" : "+"}${points(Math.abs(gap))})`}`),
    before?.scene && after?.scene && [change("Pigs", true), change("Blocks", false)],
    attempt.ending && paragraph(`${ending}${place + 1 < attempt.steps.length ? " in the end" : ""}.`),
    trail && !trail.dots.length && paragraph("No trail was seen.", "faint"),
  ];
}

// An agent gives no reason for it, so this tells what it had before it.
function whyGivenUp({ attempt, place, after }) {
  if (attempt.ending !== "given up" || place + 1 < attempt.steps.length) return "";
  const left = after?.scene ? `, with ${counted(after.birds.length, "bird")} left for ${counted(countLeft(after, true), "pig")}` : "";
  const score = after?.score, best = attempt.best_before;
  const gap = best && score != null && score < best ? ` Its ${points(score)} points were ${points(best - score)} short of our best of ${points(best)}.` : "";
  return `The agent chose to stop here${left}.${gap}`;
}

function describe(seen) {
  if (!seen) return "";
  const score = seen.score == null ? "" : `, score ${points(seen.score)}`;
  if (!seen.scene) return `Saw the page “${seen.page}”${score}. ${seen.problem ?? ""}`;
  const counts = new Map();
  for (const { material } of seen.scene.bodies) counts.set(material, (counts.get(material) ?? 0) + 1);
  const bodies = [...counts].map(([material, count]) => (material === "pig" ? counted(count, material) : `${count} ${material}`)).join(", ");
  return `Saw ${bodies || "no bodies"}; birds: ${seen.birds.join(", ") || "none"}${score}.`;
}

function pick(option) {
  picked = option;
  listOptions();
  drawShot();
}

function pickNext(by) {
  const option = shown?.options[shown.options.indexOf(picked) + by];
  if (option) pick(option);
}

function listOptions() {
  const { options, decision } = shown, has = (key) => options.some((option) => option[key]);
  const columns = [
    ["#", (it) => it.rank ?? "–"],
    [has("kind") ? "Target" : "Meets", (it) => it.kind ?? (it.meets && has("kind") ? `(${it.meets})` : it.meets) ?? "–"],
    decision?.measure === "gain" && ["Gain", (it) => points(it.gain)],
    ["Points", (it) => points(it.expected_points)],
    options.some((it) => it.clear_chance != null) && ["Clears", (it) => percent(it.clear_chance)],
    ["Angle", degrees],
    has("tap") && ["Tap", (it) => (it.tap ? `${it.tap.toFixed(2)}\u00a0s` : "–")],
    options.some((it) => it.power < 1) && ["Pull", (it) => percent(it.power)],
  ].filter(Boolean);
  const rows = options.map((option) =>
    html("tr", { class: `${option.chosen ? "fired" : ""} ${option === picked ? "picked" : ""}`, onclick: () => pick(option) },
      columns.map(([, cell]) => html("td", {}, cell(option)))));
  const table = fill(byId("options"), rows.length > 0 && html("tr", {}, columns.map(([name]) => html("th", {}, name))), rows);
  const row = rows[options.indexOf(picked)], frame = table.parentElement;
  if (row) frame.scrollTop = Math.min(Math.max(frame.scrollTop, row.offsetTop + row.offsetHeight - frame.clientHeight), row.offsetTop - row.offsetHeight);
  const [area, above, distance] = picked?.features ?? [];
  fill(byId("option"),
    decision?.measure === "gain" ? LEGEND : picked?.features && `Its target has an area of ${points(area)} px², ${points(above)} px² above it, and a ` +
      `${PRIZES.includes(picked.kind) ? "shelter" : "distance to a pig"} of ${distance.toFixed(2)}. `,
    decision?.count > options.length && `The best ${options.length} of ${decision.count} are listed.`);
}

function drawShot() {
  if (!shown) return;
  const { before, after, decision, trail, options } = shown, isAfter = isOn("after");
  const seen = isAfter ? after : before, tree = (!isAfter && decision?.tree) || [];
  const box = isOn("zoom") ? closeUp(before?.scene, seen?.scene) : [0, 0, WIDTH, HEIGHT];
  const flights = options.filter((it) => it.chosen || it === picked || (isOn("flights") && !isAfter));
  drawStage(byId("stage"), seen, box, (unit) => [
    isOn("bodies") && seen?.scene && bodiesLayer(seen.scene),
    isOn("tree") && treeLayer(tree, unit),
    carriedOver(before, seen, flightsLayer(flights, picked, tree)),
    isOn("trail") && trail && carriedOver(after, seen, trailLayer(trail.dots, unit)),
    carriedOver(before, seen, numbersLayer(flights, picked, unit, pick)),
  ]);
  const other = isAfter ? before : after;
  byId("other-stage").toggleAttribute("hidden", !other);
  drawStage(byId("other-stage"), other, closeUp(other?.scene && before?.scene, other?.scene));
  fill(byId("seen"), isAfter ? "After the shot. " : "Before the shot. ", describe(seen));
}
