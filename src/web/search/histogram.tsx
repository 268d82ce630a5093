import type { EChartsType } from 'echarts/core';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Histogram } from '../../server/shapes.ts';
import type { Loading } from '../api.ts';
import { Chart, tooltip, valueAxis } from '../common/chart.tsx';
import { clock, counted, sentence, span } from '../common/format.ts';
import { amend } from '../place.ts';
import { absolute } from './scope-bar.tsx';

const DAY = 86_400_000;

function optionOf({ start, step, counts }: Histogram) {
  const length = step >= DAY ? 10 : step >= 60_000 ? 16 : step >= 1000 ? 19 : 23;
  const skipped = step >= DAY ? 0 : step * counts.length > DAY ? 5 : 11;
  return {
    grid: { left: 44, right: 20, top: 8, bottom: 22 },
    tooltip: { ...tooltip, trigger: 'axis', axisPointer: { type: 'shadow' } },
    xAxis: {
      type: 'category',
      data: counts.map((_, at) => clock(start + at * step, length)),
      axisLabel: { formatter: (text: string) => ` ${text.slice(skipped)} `, padding: [0, 12] },
    },
    yAxis: { ...valueAxis, splitNumber: 2, minInterval: 1 },
    series: [{ type: 'bar', name: 'events', data: counts, barCategoryGap: '15%' }],
  };
}

/** Dragging across bars, or clicking one, makes them the range of the search. */
function Bars({ histogram }: { histogram: Histogram }) {
  const chart = useRef<EChartsType | undefined>(undefined);
  const [drag, setDrag] = useState<[from: number, to: number]>();
  const option = useMemo(() => optionOf(histogram), [histogram]);
  const xOf = (event: PointerEvent) => event.clientX - (event.currentTarget as Element).getBoundingClientRect().left;
  const zoom = (edges: number[]) => {
    const { start, step, counts } = histogram;
    const bars = edges.map((x) =>
      Math.min(counts.length - 1, Math.max(0, chart.current!.convertFromPixel({ xAxisIndex: 0 }, x))),
    );
    amend(absolute(start + Math.min(...bars) * step, start + (Math.max(...bars) + 1) * step));
  };
  return (
    <div
      class="bars"
      onPointerDown={(event) => {
        if (event.button !== 0 || !chart.current) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([xOf(event), xOf(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], xOf(event)])}
      onPointerCancel={() => setDrag(undefined)}
      onPointerUp={(event) => {
        if (drag) zoom([drag[0], xOf(event)]);
        setDrag(undefined);
      }}
    >
      <Chart
        option={option}
        label="Events over time"
        onReady={(made) => {
          chart.current = made;
        }}
      />
      {drag && (
        <div class="dragged" style={{ left: `${Math.min(...drag)}px`, width: `${Math.abs(drag[1] - drag[0])}px` }} />
      )}
    </div>
  );
}

export function HistogramPanel({ data, error, busy }: Loading<Histogram>) {
  if (data?.total === 0 && !busy) return null;
  return (
    <div class="histogram" aria-busy={busy}>
      <p>
        <b>{data ? counted(data.total, 'event') : error ? 'Not counted' : 'Counting…'}</b>
        <span class="faint">
          {error && sentence(error.message)}
          {data && `A bar is ${span(data.step)}. Drag to zoom.`}
        </span>
      </p>
      {data ? <Bars histogram={data} /> : !error && <div class="bars" />}
    </div>
  );
}
