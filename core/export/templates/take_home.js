// Finds and draws. Every figure and sentence is made in Python, and text is only ever set as text.
const MOST_FOUND = 20;
const NONE_FOUND = "No pair found. Name the people (French, not France), or empty one box to see what the other has.";
const FINGERTIP = 30;
const $ = (id) => document.getElementById(id);
const SVG = $("plot").namespaceURI;

const unpacked = new Map();
function part(name) {
  if (!unpacked.has(name)) {
    const bytes = Uint8Array.from(atob($(name).textContent), (letter) => letter.charCodeAt(0));
    unpacked.set(name, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return unpacked.get(name);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const spans = (texts) => texts.map((text) => html("span", {}, text));
const paragraphs = (texts) => texts.map((text) => html("p", {}, text));

function offer(id, options, chosen) {
  $(id).replaceChildren(...options.map(([value, title]) => new Option(title, value)));
  $(id).value = chosen;
}

// The address holds the view. A guess stays in this browser's history, so that no link carries it.

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const link = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
const naming = (pair) => ({ from: pair?.rater, to: pair?.target });

function change(changes) {
  history.replaceState(history.state, "", link({ ...address(), ...changes }));
  return show();
}

// Search

function fold(name) {
  const withoutAccents = name.normalize("NFKD").replace(/\p{M}|['’.]/gu, "").toLowerCase();
  return withoutAccents.replace(/[\p{P}\s]+/gu, " ").trim().replace(/^the( |$)/, "");
}

function matches(study, typed) {
  const wanted = fold(typed);
  const fit = (name) => (name === wanted) + name.startsWith(wanted) + ` ${name}`.includes(` ${wanted}`);
  return new Map(study.names.map(([code, names]) => [code, Math.max(...names.map(fold).map(fit))]));
}

function pairsNamed(studies, rater, target) {
  const found = studies.flatMap((study) => {
    const [raters, targets] = [matches(study, rater), matches(study, target)];
    return study.pairs.map((pair) => ({ study, pair, fit: raters.get(pair.rater) * targets.get(pair.target) }));
  });
  return found.filter(({ fit }) => fit).sort((first, second) => second.fit - first.fit);
}

async function search() {
  const studies = await part("catalogue");
  const [rater, target] = [$("rater").value, $("target").value];
  let found = pairsNamed(studies, rater, target);
  let said = `Pairs found: ${found.length.toLocaleString("en")}.`;
  if (!(rater + target).trim()) {
    found = studies.map((study) => ({ study, pair: study.pairs[0] }));
    said = "Type a nation, religion, party or other group, or try one of these.";
  } else if (!found.length) {
    found = pairsNamed(studies, target, rater);
    said = "Only the other direction is here.";
    if (!found.length) said = NONE_FOUND;
  }
  $("found-count").textContent = found.length > MOST_FOUND ? `${said} The first ${MOST_FOUND} are shown.` : said;
  $("found").replaceChildren(...found.slice(0, MOST_FOUND).map(({ study, pair }) => {
    const href = link({ view: "pair", study: study.key, ...naming(pair) });
    return html("li", {}, html("a", { href }, pair.name, " ", html("span", { class: "small" }, study.title)));
  }));
}

// Drawing

const across = (x) => `${x}%`;
const up = (y) => `${100 - y}%`;

function line([x1, y1], [x2, y2], look = {}) {
  return svg("line", { x1: across(x1), y1: up(y1), x2: across(x2), y2: up(y2), ...look });
}

function label(words, [x, y], [dx, dy], anchor) {
  return svg("text", { x: across(x), y: up(y), dx, dy, "text-anchor": anchor }, words);
}

function drawScatter(scatter, picked) {
  $("scatter").hidden = !scatter;
  if (!scatter) return;
  const circle = (dot, look) => svg("circle", { cx: across(dot.x), cy: up(dot.y), r: scatter.radius, ...look });
  const name = (dot) => label(dot.label, [dot.x, dot.y], [0, dot.lift + 4], dot.side === "left" ? "start" : "end");
  $("up").textContent = `↑ ${scatter.up.title}`;
  $("across").textContent = `${scatter.across.title} →`;
  $("plot").setAttribute("aria-label", `${scatter.alt} The list that follows has each pair.`);
  $("plot").replaceChildren(
    ...scatter.across.ticks.flatMap(([x, tick]) => [line([x, 0], [x, 100]), label(tick, [x, 0], [0, 16], "middle")]),
    ...scatter.up.ticks.flatMap(([y, tick]) => [line([0, y], [100, y]), label(tick, [0, y], [-5, 4], "end")]),
    scatter.line.length ? line(...scatter.line, { class: "fit" }) : "",
    ...scatter.dots.map((dot) => circle(dot, { "data-pair": dot.pair })),
    ...scatter.dots.filter((dot) => dot.pair === picked).map((dot) => circle(dot, { class: "picked", r: 8 })),
    ...scatter.dots.filter((dot) => dot.label).map(name),
  );
}

function drawMark({ kind, label, at, range }) {
  const mark = html("li", { class: kind, style: `--at: ${at}%` }, html("span", { class: "label" }, label));
  if (range) mark.append(html("span", { class: "range", style: `left: ${range[0]}%; right: ${100 - range[1]}%` }));
  mark.append(html("span", { class: "point" }));
  return mark;
}

function drawFinding({ headline, account, caveats, isPolled, scale, guess }, guessed) {
  $("headline").textContent = headline;
  $("guess-in-words").textContent = guessed && guess.inWords ? `You guessed ${guessed.value}. ${guess.inWords}` : "";
  $("about-poll").textContent = isPolled ? "What the poll found" : "No poll asked this";
  $("account").textContent = account;
  $("about-trust").hidden = !caveats.length;
  $("caveats").replaceChildren(...paragraphs(caveats));
  $("scale").hidden = !scale;
  if (!scale) return;
  const yours = guessed && !guess.inWords ? [{ kind: "guess", label: `your guess ${guessed.value}`, at: guessed.at }] : [];
  $("marks").replaceChildren(...[...yours, ...scale.marks].map(drawMark));
  $("scale-ticks").replaceChildren(...spans(scale.ticks));
  $("scale-title").textContent = scale.title;
}

function drawAnswer({ said, isFolded, warm, remarks }) {
  if (isFolded) return [html("details", {}, html("summary", {}, `${remarks}. Read it`), ...paragraphs([said]))];
  const words = html("p", {}, `${said} ${remarks}`.trim());
  return warm === null ? [words] : [html("div", { class: "odds", style: `--at: ${warm}%` }), words];
}

function drawAnswers(answers) {
  $("asked").hidden = !answers.length;
  $("about-odds").hidden = answers.every(({ warm }) => warm === null);
  $("about-text").hidden = !answers.some(({ isFolded }) => isFolded);
  $("answers").replaceChildren();
  let before = {};
  for (const answer of answers) {
    if (answer.question !== before.question || answer.instruction !== before.instruction) {
      $("answers").append(html("h3", {}, answer.question), html("p", { class: "small" }, answer.instruction));
    }
    $("answers").append(...drawAnswer(answer));
    before = answer;
  }
}

function askForGuess({ guess }, isNew) {
  const [min, max] = guess.ends;
  Object.assign($("guess"), { min, max, step: `1e-${guess.decimals}` });
  if (isNew) $("guess").value = (min + max) / 2;
  $("guessed").value = $("guess").value;
  $("guess-scale").textContent = guess.title;
  $("guess-ticks").replaceChildren(...spans(guess.ticks));
}

// Views

async function showResult(wanted, isNew) {
  const studies = await part("catalogue");
  const study = studies.find(({ key }) => key === wanted.study) ?? studies[0];
  const [findings, answers] = await Promise.all([part(`findings-${study.key}`), part(`answers-${study.key}`)]);
  if (link(wanted) !== link(address())) return "overtaken";

  const isPair = wanted.view === "pair";
  const at = study.pairs.findIndex(({ rater, target }) => rater === wanted.from && target === wanted.to);
  const models = study.models.filter((_, number) => !isPair || findings.pairs[at]?.[number]);
  const model = models.find(({ key }) => key === wanted.model) ?? models[0];
  if (!model || (wanted.study && wanted.study !== study.key)) return "missing";
  if (wanted.model && wanted.model !== model.key) return "missing";

  const number = study.models.indexOf(model);
  const [result, finding] = [findings.results[number], findings.pairs[at]?.[number]];
  const isGuessing = isPair && finding.guess && !wanted.show;
  const here = { study: study.key, model: model.key, ...naming(study.pairs[at]) };
  offer("model", models.map(({ key, title }) => [key, title]), model.key);
  $("small-print").textContent = result.smallPrint;
  $("how-made").replaceChildren(...paragraphs(result.howMade));
  if (isPair) {
    $("subject").textContent = finding.subject;
    $("pair-study").textContent = study.title;
  } else {
    offer("study", studies.map(({ key, title }) => [key, title]), study.key);
    const pairs = study.pairs.map(({ name }, place) => [place, name]).filter(([place]) => findings.pairs[place][number]);
    offer("pair", [[-1, "Choose a pair"], ...pairs], finding ? at : -1);
    $("study-asked").textContent = result.asked;
    $("study-headline").textContent = result.headline;
    $("study-finding").textContent = result.finding;
    $("trust").textContent = result.trust;
    $("warnings").textContent = result.warnings;
    drawScatter(result.scatter, at);
  }

  $("guessing").hidden = !isGuessing;
  $("finding").hidden = isGuessing || !finding;
  $("to-guess").hidden = !finding?.guess;
  $("to-study").href = link({ view: "study", ...here });
  $("to-guess").href = link({ view: "pair", ...here });
  $("skip").href = link({ view: "pair", ...here, show: "yes" });
  if (isGuessing) askForGuess(finding, isNew);
  else if (finding) {
    drawFinding(finding, isPair && finding.guess && history.state?.guess);
    drawAnswers(answers[at][number]);
  }
  return "shown";
}

function complain(words) {
  $("problem").textContent = words;
  $("problem").hidden = !words;
}

async function show(isNew = false) {
  const wanted = address();
  let view = ["find", "pair", "study"].includes(wanted.view) ? wanted.view : "home";
  try {
    const outcome = ["pair", "study"].includes(view) ? await showResult(wanted, isNew) : "shown";
    if (outcome === "overtaken") return;
    complain(outcome === "missing" ? "This file doesn't hold what that link names. Search for what it has." : "");
    if (outcome === "missing") view = "find";
    if (view === "find") await search();
  } catch (error) {
    complain(`This browser can't unpack the page's data (${error.name}). Update it, or download the file again.`);
    view = "home";
  }
  for (const element of document.querySelectorAll("[data-views]")) {
    element.hidden = !element.dataset.views.includes(view);
  }
  const current = link({ view: view === "pair" ? "find" : view });
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === current ? "page" : null;
  const heading = document.querySelector(`[data-views=${view}] h1`);
  document.title = heading.textContent;
  return view === "pair" && wanted.show ? $("headline") : heading;
}

async function arrive() {
  const start = await show(true);
  scrollTo(0, 0);
  start?.focus({ preventScroll: true });
}

async function chosenStudy() {
  const key = $("study").value;
  return (await part("catalogue")).find((study) => study.key === key);
}

async function pick(number) {
  await change(naming((await chosenStudy()).pairs[number]));
}

addEventListener("hashchange", arrive);
$("rater").oninput = $("target").oninput = search;
$("model").onchange = () => change({ model: $("model").value });
$("pair").onchange = () => pick($("pair").value);
$("guess").oninput = () => ($("guessed").value = $("guess").value);

$("another").onclick = () => {
  const shown = $("examples").querySelector("dl:not([hidden])");
  shown.hidden = true;
  (shown.nextElementSibling ?? $("examples").firstElementChild).hidden = false;
};

$("study").onchange = async () => {
  const [model, study] = [$("model").value, await chosenStudy()];
  change({ study: study.key, model: study.models.some(({ key }) => key === model) && model, ...naming(null) });
};

$("guessing").onsubmit = (event) => {
  event.preventDefault();
  const { value, min, max } = $("guess");
  const guess = { value: value.replace("-", "−"), at: (100 * (value - min)) / (max - min) };
  history.pushState({ guess }, "", $("skip").hash);
  arrive();
};

$("plot").onclick = async (event) => {
  let nearest = { distance: FINGERTIP };
  for (const dot of $("plot").querySelectorAll("[data-pair]")) {
    const { x, y, width } = dot.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - event.clientX, y + width / 2 - event.clientY);
    if (distance < nearest.distance) nearest = { distance, pair: dot.dataset.pair };
  }
  if (!nearest.pair) return;
  await pick(nearest.pair);
  $("scale").scrollIntoView({ block: "nearest" });
  $("headline").scrollIntoView({ block: "nearest" });
};

$("no-script").remove();
show(true);
