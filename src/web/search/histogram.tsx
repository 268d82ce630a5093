import { useMemo } from 'preact/hooks';
import type { Histogram } from '../../server/shapes.ts';
import type { Loading } from '../api.ts';
import { Chart, type Drawing } from '../charts/chart.tsx';
import type { Mark } from '../charts/marks.ts';
import { valueAxis } from '../charts/theme.ts';
import { counted, sentence, span } from '../common/format.ts';
import { clock } from '../common/zone.ts';
import { amend, between } from '../place.ts';

const DAY = 86_400_000;

function drawingOf({ edges, step, counts }: Histogram): Drawing<Mark> {
  const length = step >= DAY ? 10 : step >= 60_000 ? 16 : step >= 1000 ? 19 : 23;
  const skipped = step >= DAY ? 0 : step * counts.length > DAY ? 5 : 11;
  const labels = counts.map((_, at) => clock(edges[at]!, length));
  const option = {
    grid: { left: 44, right: 20, top: 8, bottom: 22 },
    xAxis: {
      type: 'category',
      data: labels,
      axisLabel: { formatter: (text: string) => ` ${text.slice(skipped)} `, padding: [0, 12] },
    },
    yAxis: { ...valueAxis, splitNumber: 2, minInterval: 1 },
    series: [{ type: 'bar', name: 'events', data: counts, barCategoryGap: '15%' }],
  };
  return {
    option,
    marks: counts.map((value, index) => ({ series: 0, index, value })),
    describe: ({ index, value }) => `${labels[index]}\n${counted(value, 'event')}`,
  };
}

/** The range that several windows cover, to be explained against all of them. */
export function stretchOf(edges: number[], first: number, last: number) {
  const { since, until } = between(edges[0], edges.at(-1)!);
  const part = last - first < edges.length - 2;
  return { ...between(edges[first], edges[last + 1]!), around: part ? `${since}/${until}` : undefined };
}

function Bars({ histogram }: { histogram: Histogram }) {
  const drawing = useMemo(() => drawingOf(histogram), [histogram]);
  const { edges } = histogram;
  return (
    <Chart
      {...drawing}
      label="Events over time"
      onOpen={({ index }) => amend({ ...between(edges[index], edges[index + 1]!), around: undefined })}
      onStretch={(first, last) => amend(stretchOf(edges, first, last))}
    />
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
          {data &&
            `To ${clock(data.edges.at(-1)!)}. A bar is ${span(data.step)}. Click one to open it, or drag over a spike to explain it.`}
        </span>
      </p>
      {!error && <div class="bars">{data && <Bars histogram={data} />}</div>}
    </div>
  );
}
