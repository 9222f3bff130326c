// Stacked area charts over time, with a mark for each deploy.

const MARGIN = { left: 34, top: 18, right: 2, bottom: 18 };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

export const sum = values => values.reduce((total, value) => total + value, 0);

export const brief = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 }).format;

/** The least round number that is not below the value, and whose half is round too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 2)));
  return unit * [2, 4, 6, 8, 10].find(step => step * unit >= value);
}

/**
 * @param times of the points, rising, in epoch milliseconds
 * @param series each with a name, a colour and one value for each time
 * @param marks each with a time, a label and a title
 */
export function draw(svg, { from, to, times, series, marks }) {
  const { width, height } = svg.getBoundingClientRect();
  const top = ceiling(Math.max(0, ...times.map((_, i) => sum(series.map(each => each.values[i])))));
  const x = time => MARGIN.left + (width - MARGIN.left - MARGIN.right) * (time - from) / (to - from);
  const y = value => height - MARGIN.bottom - (height - MARGIN.top - MARGIN.bottom) * value / top;

  const grid = [0, top / 2, top].flatMap(value => [
    shape('line', { class: 'grid', x1: x(from), x2: x(to), y1: y(value), y2: y(value) }),
    shape('text', { x: MARGIN.left - 6, y: y(value) + 4, 'text-anchor': 'end' }, brief(value)),
  ]);
  const clock = [[from, 'start'], [(from + to) / 2, 'middle'], [to, 'end']].map(([time, anchor]) =>
    shape('text', { x: x(time), y: height - 3, 'text-anchor': anchor }, new Date(time).toLocaleTimeString('en-GB')));

  const outline = values => values.map((value, i) => `${x(times[i]).toFixed(1)},${y(value).toFixed(1)}`);
  let floor = times.map(() => 0);
  const bands = series.filter(each => each.values.some(Boolean)).map(({ name, colour, values }) => {
    const below = outline(floor).reverse();
    floor = floor.map((value, i) => value + values[i]);
    return shape('polygon', { class: 'band', fill: colour, points: [...outline(floor), ...below].join(' ') },
      shape('title', {}, name));
  });

  // A label lies to the left of its line, and is left out if a later one has that room.
  let free = width;
  const swaps = marks.filter(mark => mark.time >= from).reverse().map(({ time, label, title }) => {
    const at = x(Math.min(time, to));
    const mark = shape('g', { class: 'swap' }, shape('title', {}, title),
      shape('line', { x1: at, x2: at, y1: 2, y2: y(0) }));
    const start = at - 5 - 6.2 * label.length;
    if (at <= free && start >= 0) {
      mark.append(shape('text', { x: at - 5, y: 11, 'text-anchor': 'end' }, label));
      free = start;
    }
    return mark;
  });
  svg.replaceChildren(...grid, ...clock, ...bands, ...swaps);
}
