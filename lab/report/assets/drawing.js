// Making elements, and the two drawings. Text only ever enters the page as text nodes.
"use strict";

const WIDTH = 840, HEIGHT = 480, NUMBERED_OPTIONS = 10;

const byId = (id) => document.getElementById(id);
const points = (number) => (number == null ? "–" : Math.round(number).toLocaleString("en-US"));
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function dressed(element, { onclick, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (onclick) element.addEventListener("click", onclick);
  return fill(element, children);
}

const html = (tag, attributes, ...children) => dressed(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const line = (kind, places) => svg("polyline", { class: kind, points: places.flat().join(" ") });

// The scale and shift that take one scene's pixels to another's: the camera may rest elsewhere after a shot.
function viewChange(from, to) {
  if (!from || !to) return [1, 0, 0];
  const scale = to.camera[0] / from.camera[0];
  return [scale, to.camera[1] - scale * from.camera[1], to.camera[2] - scale * from.camera[2]];
}

function carriedOver(from, to, layer) {
  const [scale, x, y] = viewChange(from?.scene, to?.scene);
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, layer);
}

// The part of `shownIn`'s picture that holds the scene's bodies, in the picture's own shape.
function closeUp(scene, shownIn) {
  const [scale, dx, dy] = viewChange(scene, shownIn);
  const corners = (scene?.bodies ?? []).flatMap((body) => body.outline).map(([x, y]) => [scale * x + dx, scale * y + dy]);
  if (!corners.length) return [0, 0, WIDTH, HEIGHT];
  const span = (axis) => corners.reduce(([low, high], it) => [Math.min(low, it[axis]), Math.max(high, it[axis])], [WIDTH, 0]);
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  const width = Math.min(WIDTH, Math.max(right - left + 90, ((bottom - top + 60) * WIDTH) / HEIGHT));
  const height = (width * HEIGHT) / WIDTH;
  const within = (start, room) => Math.max(0, Math.min(start, room));
  return [within((left + right - width) / 2, WIDTH - width), within((top + bottom - height) / 2, HEIGHT - height), width, height];
}

// `layers` is given the size of one pixel of the display, so that marks keep their size at any zoom.
function drawStage(stage, seen, box, layers = () => []) {
  const unit = box[2] / (stage.clientWidth || WIDTH);
  stage.setAttribute("viewBox", box.join(" "));
  const picture = seen?.webp
    ? svg("image", { href: `data:image/webp;base64,${seen.webp}`, x: -0.5, y: -0.5, width: WIDTH, height: HEIGHT })
    : svg("text", { class: "absent", x: box[0] + box[2] / 2, y: box[1] + 24 * unit, "font-size": 14 * unit }, "No picture");
  fill(stage, picture, layers(unit));
}

function bodiesLayer(scene) {
  return svg("g", { class: "bodies" },
    scene.hills.map((hill) => svg("polygon", { class: "hill", points: hill.join(" ") })),
    scene.bodies.map(({ material, form, outline }) =>
      svg("polygon", { class: `body ${material.replace(/\W/g, "")}`, points: outline.join(" ") },
        svg("title", {}, `${material} ${form}`))));
}

function treeLayer(tree, unit) {
  const centre = ({ box: [left, top, right, bottom] }) => [(left + right) / 2, (top + bottom) / 2];
  const edges = tree.map((node) => node.parents.filter((it) => tree[it]).map((it) => line("edge", [centre(node), centre(tree[it])])));
  const nodes = tree.map((node) => {
    const [cx, cy] = centre(node);
    return svg("circle", { class: node.parents.length ? "node" : "node top", cx, cy, r: Math.min(1.6, 2.5 * unit) }, svg("title", {}, node.kind));
  });
  return svg("g", { class: "tree" }, edges, nodes);
}

const roleOf = (option, picked) => (option.chosen ? "fired" : option === picked ? "picked" : "other");

// Those with a flight: the picked one, the fired one, and then the rest by rank.
function byProminence(options, picked) {
  const prominence = (option) => 2 * (option === picked) + option.chosen;
  return options.filter((option) => option.flight).sort((a, b) => prominence(b) - prominence(a));
}

function flightsLayer(options, picked, tree) {
  const [left, top, right, bottom] = tree[picked?.node]?.box ?? [];
  return svg("g", { class: "flights" },
    byProminence(options, picked).reverse().map((option) => line(`flight ${roleOf(option, picked)}`, option.flight)),
    picked?.beyond && line(`flight beyond ${roleOf(picked, picked)}`, picked.beyond),
    right > left && bottom > top && svg("rect", { class: "target", x: left, y: top, width: right - left, height: bottom - top }));
}

// A number sits a little way back along its flight, where it hides no target, and never on another number.
function numbersLayer(options, picked, unit, pick) {
  const taken = [];
  const number = (option) => {
    const path = svg("path", { d: `M${option.flight.join(" ")}` }), length = path.getTotalLength();
    for (let back = 30 * unit; back < length; back += 8 * unit) {
      const { x, y } = path.getPointAtLength(length - back);
      if (taken.some((it) => Math.hypot(it.x - x, it.y - y) < 18 * unit)) continue;
      taken.push({ x, y });
      return svg("g", { class: `rank ${roleOf(option, picked)}`, onclick: () => pick(option) },
        svg("circle", { cx: x, cy: y, r: 8.5 * unit }), svg("text", { x, y, "font-size": 11 * unit }, option.rank));
    }
  };
  return byProminence(options, picked).filter((option) => option.rank).slice(0, NUMBERED_OPTIONS).map(number);
}

function trailLayer(dots, unit) {
  return svg("g", { class: "dots" }, dots.map(([cx, cy]) => svg("circle", { cx, cy, r: Math.min(2.6, 2.4 * unit) })));
}

function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((it) => it * power >= rough);
}

function drawChart(chart, story, now, goToSecond) {
  const [left, right, top, bottom] = [66, chart.clientWidth - 20, 12, chart.clientHeight - 22];
  const minutes = Math.max(story.minutes ?? 0, story.seconds / 60, 1);
  const highest = story.totals.reduce((most, [, total]) => Math.max(most, total), 1000);
  const rise = roundStep(highest / 4), run = roundStep(Math.max(1, minutes / Math.max(2, (right - left) / 90)));
  const rises = Math.ceil(highest / rise);
  const x = (seconds) => left + ((right - left) * seconds) / 60 / minutes;
  const y = (total) => bottom - ((bottom - top) * total) / (rises * rise);
  const ticks = (step, count) => Array.from({ length: Math.floor(count) + 1 }, (_, place) => place * step);
  const stairs = story.totals.flatMap(([seconds, total], place) =>
    [[x(seconds), y(total)], [x(story.totals[place + 1]?.[0] ?? story.seconds), y(total)]]);
  fill(chart,
    ticks(rise, rises).map((total) => [
      line("grid", [left, y(total), right, y(total)]),
      svg("text", { x: left - 6, y: y(total) + 4, "text-anchor": "end" }, points(total))]),
    ticks(run, minutes / run).map((it) => svg("text", { x: x(60 * it), y: bottom + 17, "text-anchor": "middle" }, clock(60 * it))),
    line("total", stairs),
    now != null && line("now", [x(now), top, x(now), bottom]));
  chart.onclick = (event) => goToSecond(((event.clientX - chart.getBoundingClientRect().left - left) / (right - left)) * minutes * 60);
}
