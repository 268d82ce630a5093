import { compact } from '../common/format.ts';

/** As many as a chart has series. Grey is kept for the other groups. */
export const COLOURS = `#4c86e8 #f0973c #3fb68b #e0606a #9a7be0 #3bb4cf #d6b43a #d970b5 #86b34d #a5683c
  #2347a8 #ffc48a #1d7355 #9e2235 #5c36a8 #a3e0ee #7d6f14 #f7b6d9 #c3e67a #156f85`.split(/\s+/);
export const OTHER_COLOUR = '#8a97a8';
export const LEVEL_COLOURS = new Map(
  Object.entries({
    TRACE: '#a3e0ee',
    DEBUG: '#3bb4cf',
    INFO: '#4c86e8',
    WARN: '#f0973c',
    ERROR: '#e0606a',
    FATAL: '#9e2235',
  }),
);

export const valueAxis = { type: 'value', axisLabel: { formatter: compact } };

export function theme() {
  const colour = (name: string) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const [color, line] = [colour('faint'), { lineStyle: { color: colour('line') } }];
  const axis = { axisLine: line, axisTick: line, splitLine: line };
  const axisLabel = { color, fontSize: 11, hideOverlap: true };
  return {
    color: COLOURS,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    legend: { textStyle: { color }, pageTextStyle: { color }, pageIconColor: color, inactiveColor: colour('line') },
    pie: { itemStyle: { borderColor: colour('card'), borderWidth: 1 } },
    categoryAxis: { ...axis, axisLabel },
    valueAxis: { ...axis, axisLabel },
  };
}
