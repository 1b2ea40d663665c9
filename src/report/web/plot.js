'use strict';

function pointsOf(plot, series, key = 'y') {
  return series[key].map((y, i) => ({x: series.x.length ? series.x[i] : i * plot.x_step, y}));
}

function extentOf(values) {
  return values.reduce(
      ([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

function xExtent(plot) {
  return extentOf(plot.series.filter(series => series.mark !== 'limit')
                      .flatMap(series => pointsOf(plot, series).map(point => point.x)));
}

/** Chart.js datasets for one series. Those without a label are left out of the legend. */
function datasetsOf(plot, series, index) {
  const tint = colour(series.damaged ? 'damage' : 'series-' + index % 6);
  const line = {
    label: series.name,
    borderColor: tint,
    backgroundColor: tint,
    borderWidth: 2,
    pointRadius: 0
  };
  const gap = {x: NaN, y: NaN};
  switch (series.mark) {
    case 'limit': {
      const [from, to] = xExtent(plot);
      const data = series.y.flatMap(y => [{x: from, y}, {x: to, y}, gap]);
      return [{...line, data, borderColor: colour('faint'), borderDash: [2, 3]}];
    }
    case 'spans': {
      const data = series.y.flatMap((y, i) => [{x: series.x[i], y}, {x: series.high[i], y}, gap]);
      return [{...line, data, borderWidth: 13, borderCapStyle: 'butt'}];
    }
    case 'bars':
      return [{...line, data: series.x, borderWidth: 0, whiskers: series}];
  }
  const main = {...line, data: pointsOf(plot, series)};
  if (series.mark === 'dashes') main.borderDash = [6, 4];
  if (series.mark === 'points') main.showLine = false;
  if (series.mark === 'dots' || series.mark === 'points' || series.y.length === 1) {
    Object.assign(
        main, {pointRadius: 4, pointStyle: ['circle', 'rect', 'triangle', 'rectRot'][index % 4]});
  }
  if (!series.low.length) return [main];
  const edge = {borderWidth: 0, pointRadius: 0, backgroundColor: tint + '30'};
  return [
    main, {...edge, data: pointsOf(plot, series, 'low')},
    {...edge, data: pointsOf(plot, series, 'high'), fill: '-1'}
  ];
}

const whiskerPlugin = {
  afterDatasetsDraw(chart) {
    chart.data.datasets.forEach(({whiskers}, index) => {
      if (!whiskers || !chart.isDatasetVisible(index)) return;
      chart.ctx.fillStyle = colour('ink');
      whiskers.low.forEach((low, row) => {
        const [from, to] = [low, whiskers.high[row]].map(x => chart.scales.x.getPixelForValue(x));
        chart.ctx.fillRect(from, chart.getDatasetMeta(index).data[row].y - 0.75, to - from, 1.5);
      });
    });
  },
};

/** Widens one axis of a map, so that a metre is as long across as along. */
function equaliseScales(chart, plot) {
  const ranges = ['x', 'y'].map(key => extentOf(plot.series.flatMap(series => series[key])));
  const pixels = [chart.chartArea.width, chart.chartArea.height];
  const perPixel =
      1.1 * Math.max(...ranges.map(([low, high], i) => Math.max(high - low, 0.1) / pixels[i]));
  ['x', 'y'].forEach((key, i) => {
    const middle = (ranges[i][0] + ranges[i][1]) / 2;
    const half = perPixel * pixels[i] / 2;
    Object.assign(chart.options.scales[key], {min: middle - half, max: middle + half});
  });
  chart.update();
}

function scalesOf(plot, bars) {
  const axis = text => ({
    title: {display: true, text},
    grid: {color: colour('rule')},
    ticks: {includeBounds: false, maxRotation: 0}
  });
  const x = {...axis(plot.x_label), type: plot.layout === 'log' ? 'logarithmic' : 'linear'};
  const y = {...axis(plot.y_label), beginAtZero: plot.layout !== 'map' && !plot.rows.length};
  if (bars) {
    y.ticks.autoSkip = false;
    y.grid.display = false;
  } else if (plot.rows.length) {
    Object.assign(y, {reverse: true, min: -0.6, max: plot.rows.length - 0.4});
    y.afterBuildTicks = scale => scale.ticks = plot.rows.map((row, value) => ({value}));
    Object.assign(y.ticks, {autoSkip: false, callback: value => plot.rows[value]});
  }
  if (plot.layout === 'time') Object.assign(x, {min: 0, max: xExtent(plot)[1]});
  if (plot.series.every(series => series.x.length && series.x.every(Number.isInteger)))
    x.ticks.precision = 0;
  if (plot.layout === 'log') {
    x.bounds = 'data';
    x.ticks.callback = value => Number.isInteger(Math.log10(value)) ? value.toLocaleString() : null;
  }
  return {x, y};
}

/** One plot, which is drawn when it is first shown. */
class Plot {
  constructor(parent, plot) {
    this.plot = plot;
    this.bars = plot.series.some(series => series.mark === 'bars');
    const figure = add(parent, 'figure', {className: plot.wide ? 'wide' : ''});
    add(add(figure, 'figcaption'), 'strong', {textContent: plot.title});
    this.box = add(figure, 'div', {className: 'plot'});
    const rowHeight = this.bars ? 8 + 9 * plot.series.length : 22;
    this.box.style.height = (plot.rows.length ? 100 + rowHeight * plot.rows.length : 260) + 'px';
    this.canvas = add(this.box, 'canvas', {role: 'img', ariaLabel: plot.title});
    add(figure, 'small', {textContent: plot.file});
    this.marks = [];
    if (plot.layout === 'time') this.marks = [add(this.box, 'div', {className: 'cursor'})];
    if (plot.layout === 'map')
      this.marks = plot.series.map(() => add(this.box, 'div', {className: 'spot'}));
  }

  draw() {
    const {plot, bars} = this;
    if (this.chart) this.chart.destroy();
    Chart.defaults.color = colour('faint');
    this.chart = new Chart(this.canvas, {
      type: bars ? 'bar' : 'line',
      data: {
        labels: bars ? plot.rows : [],
        datasets: plot.series.flatMap((series, index) => datasetsOf(plot, series, index))
      },
      plugins: [whiskerPlugin],
      options: {
        animation: false,
        maintainAspectRatio: false,
        indexAxis: bars ? 'y' : 'x',
        interaction: {mode: 'nearest', intersect: false},
        scales: scalesOf(plot, bars),
        plugins: {
          tooltip: {filter: item => item.dataset.label},
          legend: {
            align: 'start',
            labels: {
              boxWidth: 22,
              boxHeight: bars ? 10 : 0,
              filter: item => item.text,
              generateLabels: chart =>
                  Chart.defaults.plugins.legend.labels.generateLabels(chart).map(
                      item => ({...item, lineWidth: Math.min(item.lineWidth, 6)})),
            },
          },
        },
      },
    });
    // The first pass changes the labels' widths, and with them the room that is left.
    for (let pass = 0; plot.layout === 'map' && pass < 2; ++pass) equaliseScales(this.chart, plot);
    // Feet may all be in the air as the clock runs out.
    if (plot.layout === 'time' && plot.rows.length) {
      Object.assign(this.chart.options.scales.x, {min: 0, max: this.duration_s});
      this.chart.update();
    }
  }

  /** Moves the cursor, or a map's spots, to this time of the animation. */
  show(time_s) {
    if (!this.chart) return;
    const {scales: {x, y}, chartArea} = this.chart;
    this.marks.forEach((mark, index) => {
      if (this.plot.layout === 'time') {
        mark.style.cssText = `left: ${x.getPixelForValue(Math.min(time_s, x.max))}px; top: ${
            chartArea.top}px; height: ${chartArea.height}px`;
        return;
      }
      const series = this.plot.series[index];
      const frame = Math.min(Math.round(time_s / this.plot.x_step), series.x.length - 1);
      mark.style.cssText = `left: ${x.getPixelForValue(series.x[frame])}px; top: ${
          y.getPixelForValue(series.y[frame])}px; background: var(--series-${index})`;
    });
  }
}
