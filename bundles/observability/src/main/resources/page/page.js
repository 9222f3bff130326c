// Asks for status.json every second and shows it. Tenants wrote some of its text, which only ever becomes text nodes.

import { brief, draw, sum } from './charts.js';

const COLOURS = ['#5b9cf5', '#35c2a4', '#a98bf2', '#efb94b', '#ee7fb0', '#58c5e8', '#9bcb52', '#c9966b', '#7c83e8', '#94a3b8'];
const SHORTEST_SPAN = 60_000;
const LONGEST_SPAN = 300_000;
const SMOOTHED_OVER = 3;
const OPEN_UP_TO = 3;

const colours = new Map();
const opened = new Map();
let samples = [];

const find = selector => document.querySelector(selector);
const count = number => number.toLocaleString('en');
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

/** Replaces only what has changed, so that the rest keeps its focus and can be selected. */
function update(parent, nodes) {
  nodes.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) update(old, [...node.childNodes]);
    else old.replaceWith(node);
  });
  [...parent.childNodes].slice(nodes.length).forEach(node => node.remove());
}

const fill = (selector, nodes) => update(find(selector), nodes);

const orElse = (items, text) => items.length ? items : [element('li', 'quiet', text)];

function colourOf(bundle) {
  if (!colours.has(bundle)) colours.set(bundle, COLOURS[colours.size % COLOURS.length]);
  return colours.get(bundle);
}

/** Pairs of a bundle's name and its controllers. */
function bundles({ controllers }) {
  return [...new Set(controllers.map(each => each.bundle))].sort()
    .map(bundle => [bundle, controllers.filter(each => each.bundle === bundle)]);
}

function period(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

function showVerdict(text, tone) {
  Object.assign(find('#verdict'), { textContent: text, className: `state ${tone}` });
  document.title = `Hotloop: ${text}`;
}

function showHost({ host, workspaces, watches, objects }) {
  showVerdict(host.ready ? 'ready' : 'not ready', host.ready ? 'running' : 'waiting');
  fill('#site', [element('span', '', [host.server, host.provider, host.role].filter(Boolean).join(' · '))]);
  fill('#totals', Object.entries({ workspaces, watches, 'cached objects': objects })
    .map(([name, number]) => element('span', '', element('b', '', count(number)), ` ${name}`)));
  fill('#problems', host.problems.map(problem => element('li', '', problem)));
}

/** A bundle's controllers swap together, and share a mark. */
function deploys({ swaps, controllers }) {
  const marks = [];
  for (const { time, controller, version } of swaps) {
    const bundle = controllers.find(each => each.name === controller)?.bundle ?? controller;
    const title = `${bundle} ${version}`;
    if (!marks.some(mark => mark.title === title && time - mark.time < 1000)) {
      marks.push({ time, title, label: `deploy ${bundle}` });
    }
  }
  return marks;
}

function showCharts(status) {
  const rate = field => (name, i) => {
    const [before, now] = [samples[Math.max(0, i - SMOOTHED_OVER)], samples[i]];
    const grown = now.controllers[name]?.[field] - before.controllers[name]?.[field];
    return grown > 0 ? 1000 * grown / (now.time - before.time) : 0;
  };
  const depth = (name, i) => samples[i].controllers[name]?.queued ?? 0;
  const times = samples.map(sample => sample.time);
  const to = times.at(-1) ?? status.time;
  const from = Math.min(times[0] ?? to, to - SHORTEST_SPAN);
  const marks = deploys(status);
  for (const [id, value] of Object.entries({ rate: rate('reconciles'), errors: rate('errors'), depth })) {
    const series = bundles(status).map(([name, members]) =>
      ({ name, colour: colourOf(name), values: times.map((_, i) => sum(members.map(each => value(each.name, i)))) }));
    draw(find(`#${id} svg`), { from, to, times, series, marks });
    find(`#${id} output`).textContent = brief(sum(series.map(each => each.values.at(-1) ?? 0)));
  }
}

const distinct = values => [...new Set(values.filter(Boolean))];

function notesOn({ state, detail, disabledIn, versions }) {
  return distinct([
    detail,
    state !== 'disabled' && disabledIn.length && `disabled in ${disabledIn.join(', ')}`,
    ...versions.filter(each => each.serves && each.serves !== '*').map(each => `canary ${each.version} in ${each.serves}`),
    ...versions.filter(each => each.wave).map(({ version, wave }) =>
      `${version} is in wave ${wave.number} of ${wave.of}, with ${wave.reached} of ${wave.workspaces} workspaces`),
  ]);
}

const noteRow = text => element('tr', 'note', Object.assign(element('td', '', text), { colSpan: 7 }));

/** The state and the counts of one controller, or of several together. */
function figures(members) {
  const total = field => sum(members.map(each => each[field]));
  const number = (value, tone = '') => element('td', `number ${value ? tone : 'quiet'}`, count(value));
  return [
    element('td', '', ...distinct(members.map(each => each.state)).map(state => element('span', `state ${state}`, state))),
    element('td', `number ${total('active') ? '' : 'quiet'}`, `${total('active')} of ${total('workers')}`),
    number(total('queued')), number(total('reconciles')), number(total('errors'), 'bad'),
  ];
}

function bundleRows([bundle, members], { time, swaps }) {
  const open = opened.get(bundle) ?? members.length <= OPEN_UP_TO;
  const swap = swaps.findLast(({ controller }) => members.some(each => each.name === controller));
  const recent = swap && time - swap.time < LONGEST_SPAN ? `deployed ${period(time - swap.time)} ago` : '';
  const toggle = Object.assign(
    element('button', '', styled(element('span', 'swatch'), { background: colourOf(bundle) }), element('b', '', bundle),
      element('small', '', plural(members.length, 'controller'))),
    { value: bundle, ariaExpanded: open });
  const heading = element('tr', 'bundle',
    element('td', '', toggle),
    element('td', '', element('code', '', distinct(members.map(each => each.version)).join(', ')), element('small', 'hot', recent)),
    ...figures(members));
  if (!open) return [heading, ...distinct(members.flatMap(notesOn)).map(noteRow)];
  return [heading, ...members.flatMap(each => [
    element('tr', 'controller', element('td', '', each.name), element('td', 'quiet', each.kind), ...figures([each])),
    ...notesOn(each).map(noteRow),
  ])];
}

function withStall(controller, { stalls }) {
  const stall = stalls.find(each => each.controller === controller.name);
  if (!stall || controller.state !== 'running') return controller;
  const detail = `${controller.name} is stalled in ${plural(stall.workspaces, 'workspace')}`;
  return { ...controller, detail, state: stall.everywhere ? 'stalled' : controller.state };
}

function showControllers(status) {
  const controllers = status.controllers.map(each => withStall(each, status.diagnostics));
  const rows = bundles({ controllers }).flatMap(bundle => bundleRows(bundle, status));
  fill('#controllers tbody', rows.length ? rows : [noteRow('None yet. Add one with: hotloop ctl deploy JAR')]);
  find('#controllers').onclick = ({ target }) => {
    const bundle = target.closest('button')?.value;
    if (bundle === undefined) return;
    opened.set(bundle, target.closest('button').ariaExpanded !== 'true');
    showControllers(status);
    [...document.querySelectorAll('#controllers button')].find(button => button.value === bundle).focus();
  };
}

function showBusiest({ busiest }) {
  const share = (part, whole) => ({ width: `${100 * part / whole}%` });
  fill('#busiest ol', orElse(busiest.map(({ workspace, reconciles, errors }) => element('li', '',
    Object.assign(element('span', '', workspace), { title: workspace }),
    styled(element('span', 'bar', styled(element('span', ''), share(errors, reconciles))), share(reconciles, busiest[0].reconciles)),
    element('span', '', count(reconciles)))), 'All is quiet.'));
}

function failingItem({ controller, object, state, detail, cause, failures, nextRun, runs }, now) {
  const next = detail || (state === 'scheduled' && nextRun ? `next try in ${period(Date.parse(nextRun) - now)}` : state);
  return element('li', '',
    element('b', '', [object.namespace, object.name].filter(Boolean).join('/')),
    element('small', '', `${object.workspace} · ${controller}`),
    element('p', 'bad', runs.find(run => run.message)?.message ?? ''),
    element('small', '', `${plural(failures, 'failure')} in a row · ${next} · queued by: ${cause}`));
}

function showFailing({ failing, controllers, time }) {
  const total = sum(controllers.map(controller => controller.failing));
  const place = key => [key.object.workspace, key.object.name, key.controller].join(' ');
  find('#failing h2 small').textContent = total > failing.length ? `${failing.length} of ${count(total)}` : '';
  fill('#failing ul', orElse(
    failing.toSorted((a, b) => place(a).localeCompare(place(b))).map(key => failingItem(key, time)),
    total ? 'They show here after their next try.' : 'None.'));
}

const ranked = (name, figure, ...notes) =>
  element('li', '', element('span', '', name), element('b', '', figure), ...notes.map(note => element('small', '', note)));

const size = bytes => bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** Durations come in seconds. */
function showDiagnostics({ diagnostics: { slowest, largest, leaks } }) {
  fill('#slowest ol', orElse(slowest.map(({ workspace, controller, reconcile, waiting }) =>
    ranked(workspace, period(1000 * reconcile), controller + (waiting ? ` · work has waited ${period(1000 * waiting)}` : ''))),
  'None takes a second.'));
  fill('#largest ol', orElse(largest.map(({ workspace, objects, bytes }) =>
    ranked(workspace, size(bytes), plural(objects, 'object'))), 'Nothing is cached.'));
  fill('#leaks ol', orElse(leaks.map(({ bundle, version, threads, threadNames, classLoaders }) =>
    ranked(`${bundle} ${version}`,
      distinct([threads && plural(threads, 'thread'), classLoaders && plural(classLoaders, 'class loader')]).join(', '),
      ...Object.entries(threadNames).map(([name, number]) => `${count(number)} × ${name}`))), 'None found.'));
}

async function fetchStatus() {
  try {
    const reply = await fetch(`status.json?after=${samples.at(-1)?.time ?? 0}`, { signal: AbortSignal.timeout(10_000) });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

async function refresh() {
  const status = await fetchStatus();
  setTimeout(refresh, 1000);
  find('main').classList.toggle('stale', !status);
  if (!status) {
    showVerdict('no answer from the host', 'failed');
    return;
  }
  samples = [...samples, ...status.samples].filter(sample => status.time - sample.time <= LONGEST_SPAN);
  [showHost, showControllers, showCharts, showBusiest, showFailing, showDiagnostics].forEach(show => show(status));
}

refresh();
