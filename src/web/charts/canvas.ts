import type { EChartsCoreOption, EChartsType } from 'echarts/core';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Mark } from './marks.ts';
import { theme } from './theme.ts';

export interface Canvas {
  chart: EChartsType;
  /** The bar, slice or point that is drawn at a pixel. */
  drawnAt(x: number, y: number): Partial<Mark>;
  /** Whether the legend has not turned a series off. */
  shows(name: string): boolean;
}

const dark = matchMedia('(prefers-color-scheme: dark)');

/** Draws into the element that gets `ref`. It is a canvas, so no text of a log is ever taken as HTML. */
export function useCanvas(option: EChartsCoreOption) {
  const ref = useRef<HTMLDivElement>(null);
  const selected = useRef<Record<string, boolean>>({});
  const [canvas, setCanvas] = useState<Canvas>();
  useEffect(() => {
    const made = import('./echarts.ts').then(({ init, helper }) => {
      if (!ref.current) return undefined;
      const chart = init(ref.current, theme());
      const observer = new ResizeObserver(() => chart.resize());
      const recolour = () => chart.setTheme(theme());
      observer.observe(ref.current);
      dark.addEventListener('change', recolour);
      chart.on('legendselectchanged', (event) => {
        selected.current = (event as { selected: Record<string, boolean> }).selected;
      });
      const drawnAt = (x: number, y: number) => {
        const target = chart.getZr().findHover(x, y)?.target;
        const data = target && helper.getECData(target.__hostTarget ?? target);
        return { series: data?.seriesIndex, index: data?.dataIndex };
      };
      setCanvas({ chart, drawnAt, shows: (name) => selected.current[name] !== false });
      return () => {
        observer.disconnect();
        dark.removeEventListener('change', recolour);
        chart.dispose();
      };
    });
    return () => made.then((dispose) => dispose?.());
  }, []);
  useEffect(() => {
    const legend = option.legend ? { legend: { ...option.legend, selected: selected.current } } : {};
    canvas?.chart.setOption({ animation: false, ...option, ...legend }, true);
  }, [canvas, option]);
  return { ref, canvas };
}
