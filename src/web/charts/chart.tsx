import { useEffect, useRef, useState } from 'preact/hooks';
import { useCanvas } from './canvas.ts';
import { indexAt, type Mark, markAfter, nearestMark, pixelOf } from './marks.ts';

export interface Drawing<Own extends Mark> {
  /** For ECharts. */
  option: { series: { type: string; name: string }[]; xAxis?: { data: unknown[] } };
  marks: Own[];
  describe(mark: Own): string;
}

interface Props<Own extends Mark> extends Drawing<Own> {
  /** What it shows, in words. */
  label: string;
  onOpen(mark: Own): void;
  /** Some places on the axis were chosen, by dragging or with Shift and the arrows. */
  onStretch?: ((first: number, last: number) => void) | undefined;
}

/** A pointer that moves fewer pixels than this has clicked. */
const DRAG = 5;

/** Each figure says what it is, and opens, by pointer or by key. */
export function Chart<Own extends Mark>({ option, marks, describe, label, onOpen, onStretch }: Props<Own>) {
  const { ref, canvas } = useCanvas(option);
  const [at, setAt] = useState<{ series: number; index: number; x: number; y: number; anchor?: number }>();
  const [drag, setDrag] = useState<[from: number, to: number]>();
  // A press on something that then went away, such as a list over the chart, is released here, and is no click.
  const pressed = useRef(false);
  const { series, xAxis } = option;
  const mark = at && marks.find((each) => each.series === at.series && each.index === at.index);
  useEffect(() => {
    canvas?.chart.dispatchAction({ type: 'downplay' });
    if (mark) canvas?.chart.dispatchAction({ type: 'highlight', seriesIndex: mark.series, dataIndex: mark.index });
  }, [mark]);

  const pointOf = ({ clientX, clientY }: PointerEvent): [number, number] => {
    const { left, top } = ref.current!.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const inGrid = (x: number, y: number) => !!xAxis && !!canvas?.chart.containPixel('grid', [x, y]);
  const markAt = (x: number, y: number) => {
    const drawn = canvas?.drawnAt(x, y);
    const hit = marks.find((each) => each.series === drawn?.series && each.index === drawn.index);
    const bars = series[0]?.type === 'bar';
    if (hit || !inGrid(x, y) || (bars && series.length > 1)) return hit;
    const shown = marks.filter((each) => canvas!.shows(series[each.series]!.name));
    return nearestMark(canvas!.chart, shown, x, y, bars ? 0 : undefined);
  };
  const stretch = (ends: number[]) =>
    onStretch?.(Math.max(0, Math.min(...ends)), Math.min(xAxis!.data.length - 1, Math.max(...ends)));
  const onKeyDown = (event: KeyboardEvent) => {
    const next = canvas && markAfter(marks, mark, event.key);
    if (next) {
      const [x = 0, y = 0] = xAxis ? pixelOf(canvas.chart, next) : [];
      const anchor = event.shiftKey && onStretch ? (at?.anchor ?? mark?.index) : undefined;
      setAt({ ...next, x, y, anchor });
      setDrag(anchor === undefined ? undefined : [pixelOf(canvas.chart, { index: anchor, value: 0 })[0]!, x]);
      event.preventDefault();
    } else if (event.key === 'Enter' && mark) {
      if (at?.anchor === undefined) onOpen(mark);
      else stretch([at.anchor, mark.index]);
      leave();
    }
  };
  const leave = () => {
    pressed.current = false;
    setAt(undefined);
    setDrag(undefined);
  };
  const dragged = drag && onStretch && Math.abs(drag[1] - drag[0]) >= DRAG ? drag : undefined;
  const { clientWidth = 1, clientHeight = 1 } = ref.current ?? {};

  return (
    <div
      class={mark ? 'chart pointing' : 'chart'}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrows and Enter
      tabIndex={0}
      aria-label={`${label}. The arrows choose a figure, and Enter opens its events.`}
      onKeyDown={onKeyDown}
      onBlur={leave}
      onPointerLeave={() => setAt(undefined)}
      onPointerCancel={leave}
      onPointerDown={(event) => {
        const [x, y] = pointOf(event);
        pressed.current = event.button === 0;
        if (!pressed.current || !inGrid(x, y)) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([x, x]);
      }}
      onPointerMove={(event) => {
        const [x, y] = pointOf(event);
        const under = markAt(x, y);
        setAt(under && { ...under, x, y });
        setDrag(drag && event.buttons === 1 ? [drag[0], Math.max(0, Math.min(clientWidth, x))] : undefined);
      }}
      onPointerUp={(event) => {
        const under = markAt(...pointOf(event));
        if (dragged) stretch(dragged.map((x) => indexAt(canvas!.chart, x)));
        else if (under && pressed.current) onOpen(under);
        leave();
      }}
    >
      <div ref={ref} class="canvas" />
      {dragged && (
        <div
          class="dragged"
          style={{ left: `${Math.min(...dragged)}px`, width: `${Math.abs(dragged[1] - dragged[0])}px` }}
        />
      )}
      <output
        class="readout"
        style={
          at && {
            left: `${at.x}px`,
            top: `${at.y}px`,
            translate: `${(-100 * at.x) / clientWidth}% ${at.y > clientHeight / 2 ? 'calc(-100% - 10px)' : '18px'}`,
          }
        }
      >
        {mark && describe(mark)}
      </output>
    </div>
  );
}
