// The round: where it comes from, its overview, and stepping through it.

const POLL_MS = 700;
const isLive = !byId("story");

let story = null;
let steps = [];
let current = null;
let wanted = null;
let watched = null;

async function part(key) {
  if (key == null) return null;
  if (!isLive) return JSON.parse(byId(`part-${key}`).textContent);
  return fetch(`part/${key}`).then((reply) => (reply.ok ? reply.json() : null), () => null);
}

// Keeps the keyboard's focus on a button that is made anew.
function refill(element, ...children) {
  const focused = document.activeElement?.id;
  fill(element, children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function showRound(told) {
  const isSame = told?.name === story?.name;
  story = told;
  steps = (story?.attempts ?? []).flatMap((attempt) => attempt.steps.map((step, place) => ({ ...step, attempt, place })));
  const name = story?.name ?? "fowlplay";
  document.title = story ? `${name} · fowlplay` : name;
  fill(byId("name"), name);
  fill(byId("summary"), story && summary());
  byId("shot").hidden = !steps.length;
  fill(byId("waiting"), !steps.length && (!isLive ? "No shot was fired." : story ? "No shot since watching began." : "Waiting for an agent."));
  byId("waiting").hidden = steps.length > 0;
  listFailures(story?.failures ?? []);
  const kept = isSame && steps.find((step) => step.id === current?.id);
  show(isLive ? (!isOn("follow") && kept) || steps.at(-1) : linkedStep() ?? steps[0]);
}

function summary() {
  const total = story.scores.reduce((sum, score) => sum + score, 0), solved = story.scores.filter(Boolean).length;
  return [
    html("strong", {}, `${points(total)} points`),
    ` · ${solved} of ${counted(story.scores.length, "level")} solved · ${counted(steps.length, "shot")} · ${clock(story.seconds)}`,
    isLive ? ` · ${story.status}` : !story.finished && " · the recording ends before the round does",
  ];
}

function listFailures(failures) {
  const details = byId("failures");
  details.hidden = !failures.length;
  fill(details.firstChild, `${counted(failures.length, "thing")} went wrong`);
  fill(details.lastChild, failures.map(([seconds, reason]) => html("li", {}, `${clock(seconds)} ${reason}`)));
}

function listLevels() {
  const { scores = [], attempts = [] } = story ?? {};
  const levels = new Set([...scores.map((_, place) => place + 1), ...attempts.map((attempt) => attempt.level)]);
  const button = (attempt) => {
    const isWon = attempt.ending === "won", isBest = isWon && attempt.score === scores[attempt.level - 1];
    const ending = attempt.score ? points(attempt.score) : attempt.ending ?? (attempt.is_cleared ? "cleared" : "unfinished");
    return html("button", {
      id: `attempt-${attempt.number}`,
      class: `${isWon ? "won" : ""} ${isBest ? "best" : ""}`,
      title: `Attempt ${attempt.number}, at ${clock(attempt.seconds)}`,
      "aria-current": attempt === current?.attempt,
      ...(attempt.steps.length ? {} : { disabled: "" }),
      onclick: () => {
        goTo(steps.find((step) => step.attempt === attempt));
        byId("shot").scrollIntoView({ block: "nearest" });
      },
    }, ending, " ", html("small", {}, counted(attempt.steps.length, "shot")));
  };
  refill(byId("levels"), html("tr", {}, ["Level", "Best", "Attempts"].map((name) => html("th", {}, name))),
    [...levels].map((level) => html("tr", {},
      html("td", {}, level ?? "?"),
      html("td", {}, points(scores[level - 1] || null)),
      html("td", {}, attempts.filter((attempt) => attempt.level === level).map(button)))));
}

function showChart() {
  const goToSecond = (seconds) => goTo(steps.findLast((step) => step.seconds <= seconds) ?? steps[0]);
  drawChart(byId("chart"), story ?? { seconds: 0, totals: [] }, current?.seconds, goToSecond);
}

async function show(step) {
  current = step;
  listLevels();
  showChart();
  byId("previous").disabled = step === steps[0];
  byId("next").disabled = step === steps.at(-1);
  const request = JSON.stringify(step);
  if (request === wanted) return;
  wanted = request;
  if (!step) return;
  const [before, decision, after, trail] = await Promise.all([step.before, step.decision, step.after, step.trail].map(part));
  if (request === wanted) showShot({ ...step, before, decision, after, trail, isOver: step.trail != null });
}

function goTo(step) {
  if (!step) return;
  byId("follow").checked = false;
  show(step);
  if (!isLive) location.replace(`#shot-${step.id}`);
}

const linkedStep = () => steps.find((step) => location.hash === `#shot-${step.id}`);
const stepBy = (by) => goTo(steps[steps.indexOf(current) + by]);

function attemptBy(by) {
  const firsts = steps.filter((step) => step.place === 0);
  goTo(firsts[firsts.findIndex((step) => step.attempt === current?.attempt) + by]);
}

function goToEnd() {
  goTo(steps.at(-1));
  byId("follow").checked = true;
}

function onKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const move = event.shiftKey ? attemptBy : stepBy;
  const box = [...document.querySelectorAll("[data-key]")].find((it) => it.dataset.key === event.key);
  const action = box ? () => box.click() : {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    Home: () => goTo(steps[0]),
    End: goToEnd,
    j: () => pickNext(1),
    k: () => pickNext(-1),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function showAgents(agents) {
  refill(byId("agents"), agents.map(({ name, status, total }, place) => html("button", {
    id: `agent-${place}`,
    class: status === "online" ? "won" : "",
    "aria-current": name === story?.name,
    onclick: () => {
      watched = name;
      byId("follow").checked = true;
      refresh();
    },
  }, html("bdi", {}, name), ` · ${points(total)} · ${status}`)));
}

let lastHeard = null;

async function refresh() {
  const asked = watched;
  let text;
  try {
    const reply = await fetch(asked == null ? "round" : `round?agent=${encodeURIComponent(asked)}`);
    if (reply.ok) text = await reply.text();
  } catch {
    // Told below.
  }
  if (asked !== watched || text === lastHeard) return;
  lastHeard = text;
  if (!text) return fill(byId("trouble"), "fowlplay watch does not answer; still trying.");
  const view = JSON.parse(text);
  // Until someone chooses, stay with the first agent that is seen to play.
  if (view.story?.status === "online" && view.story.attempts.length) watched ??= view.story.name;
  fill(byId("trouble"), view.trouble && `No broker: ${view.trouble}. `,
    view.ignored > 0 && `Ignored ${counted(view.ignored, "message")} that made no sense.`);
  showRound(view.story);
  showAgents(view.agents);
}

function poll() {
  refresh().finally(() => setTimeout(poll, POLL_MS));
}

addEventListener("keydown", onKey);
addEventListener("hashchange", () => linkedStep() && show(linkedStep()));
addEventListener("resize", () => {
  showChart();
  drawShot();
});
byId("previous").onclick = () => stepBy(-1);
byId("next").onclick = () => stepBy(1);
byId("switches").onchange = drawShot;
byId("other-stage").onclick = () => byId("after").click();
byId("follow").onchange = () => isOn("follow") && goToEnd();
byId("zoom").checked = innerWidth < WIDTH * 0.7;
byId("following").hidden = !isLive;
if (isLive) poll();
else showRound(JSON.parse(byId("story").textContent));
