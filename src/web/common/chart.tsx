import type { EChartsCoreOption, EChartsType } from 'echarts/core';
import { useEffect, useRef, useState } from 'preact/hooks';
import { compact, figure } from './format.ts';

const COLOURS = [
  '#4c86e8',
  '#f0973c',
  '#3fb68b',
  '#e0606a',
  '#9a7be0',
  '#3bb4cf',
  '#d6b43a',
  '#d970b5',
  '#8a97a8',
  '#86b34d',
];
const dark = matchMedia('(prefers-color-scheme: dark)');

function theme() {
  const colour = (name: string) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const [color, line] = [colour('faint'), { lineStyle: { color: colour('line') } }];
  const axis = { axisLine: line, axisTick: line, splitLine: line };
  const axisLabel = { color, fontSize: 11, hideOverlap: true };
  return {
    color: COLOURS,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    legend: { textStyle: { color }, pageTextStyle: { color }, pageIconColor: color, inactiveColor: colour('line') },
    pie: { itemStyle: { borderColor: colour('card'), borderWidth: 1 } },
    tooltip: {
      backgroundColor: colour('card'),
      borderColor: colour('line'),
      textStyle: { color: colour('text'), fontSize: 12 },
    },
    categoryAxis: { ...axis, axisLabel },
    timeAxis: { ...axis, axisLabel },
    valueAxis: { ...axis, axisLabel },
  };
}

export const valueAxis = { type: 'value', axisLabel: { formatter: compact } };

/** Drawn on the canvas, so that no text of a log is ever taken as HTML. */
export const tooltip = {
  renderMode: 'richText',
  confine: true,
  valueFormatter: (value: unknown) => (typeof value === 'number' ? figure(value) : '-'),
};

interface Props {
  option: EChartsCoreOption;
  /** What it shows, in words. */
  label: string;
  onReady?(chart: EChartsType): void;
}

export function Chart({ option, label, onReady }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<EChartsType>();
  useEffect(() => {
    const made = import('./echarts.ts').then(({ init }) => {
      if (!element.current) return undefined;
      const chart = init(element.current, theme());
      const observer = new ResizeObserver(() => chart.resize());
      const recolour = () => chart.setTheme(theme());
      observer.observe(element.current);
      dark.addEventListener('change', recolour);
      setChart(chart);
      onReady?.(chart);
      return () => {
        observer.disconnect();
        dark.removeEventListener('change', recolour);
        chart.dispose();
      };
    });
    return () => made.then((dispose) => dispose?.());
  }, []);
  useEffect(() => chart?.setOption({ animation: false, ...option }, true), [chart, option]);
  return <div ref={element} class="chart" role="img" aria-label={label} />;
}
