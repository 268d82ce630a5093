// Runs an alert in a pipeline. It is a sink for the log and a source of alerts, since it must speak when the log is silent.
import { Alarm } from '../../base/alarm.ts';
import { Trouble } from '../../base/errors.ts';
import { Latest } from '../../base/latest.ts';
import type { Report } from '../../base/report.ts';
import type { Ending, Sink, Source } from '../../delivery/contracts.ts';
import { StateFile } from '../../delivery/state-file.ts';
import { Batch } from '../../records/batch.ts';
import { confirmsUnlessMarked } from '../gathering.ts';
import { type AlertOptions, AlertStage, type SavedAlert } from './stage.ts';

const FORMAT = { name: 'alert', version: 1 };
const TICK_MS = 200;
const SAVE_MS = 5000;

interface State {
  alert: SavedAlert;
  /** The records that have been decided on, and whose delivery is not confirmed. */
  unconfirmed: string[];
}

export interface AlertRelay {
  sink: Sink;
  relay: Source<number>;
  /** Resolves to false if the input has marks, so that the next command is one that confirms. */
  confirms: Promise<boolean>;
}

/** An alert is saved before it is sent and forgotten once it is confirmed, so a kill may repeat one and loses none. */
export async function openAlert(options: AlertOptions, path: string | undefined, report: Report): Promise<AlertRelay> {
  const file = path === undefined ? undefined : new StateFile<State>(path, FORMAT, report);
  const { data } = (await file?.open()) ?? {};
  const stage = new AlertStage({ ...options, saved: data?.alert, remembers: file !== undefined }, report);
  const unconfirmed = data?.unconfirmed ?? [];
  const changed = new Alarm();
  /** How many alerts of this run have been sent, and how many of those confirmed. */
  let [sent, confirmed] = [0, 0];
  let [bounded, dirty, closed] = [false, false, false];
  let ending: Ending | undefined;
  let savedAt = Date.now();

  const { confirms, sawMark, sawNone } = confirmsUnlessMarked();
  const saves = new Latest<void>(async () => {
    [dirty, savedAt] = [false, Date.now()];
    await file?.save({ alert: stage.saved(), unconfirmed: [...unconfirmed] });
  });
  const keep = (alerts: Batch) => {
    for (let number = 0; number < alerts.count; number++) unconfirmed.push(alerts.line(number).toString());
  };

  const sink: Sink = {
    write(batch) {
      sawNone();
      stage.push(batch);
      dirty = true;
    },
    async flush(confirming) {
      if (!confirming) return;
      sawMark();
      if (file) await (dirty ? saves.offer() : saves.idle());
      else {
        const due = confirmed + unconfirmed.length;
        await changed.until(() => confirmed >= due || closed);
        if (confirmed < due) throw new Trouble('an alert was not delivered, so no position is saved');
      }
    },
    bound() {
      bounded = true;
    },
    end(how) {
      // Input that was cut short has not fallen silent.
      if (how === 'complete') keep(stage.end());
      else if (how === 'failed' || !bounded) keep(stage.judgeNow());
      [ending, dirty] = [how, true];
      changed.ring();
    },
    close() {
      ending ??= 'failed';
      changed.ring();
    },
  };

  const relay: Source<number> = {
    get bounded() {
      return bounded;
    },
    get stopped() {
      return ending !== 'complete';
    },
    async run(emit, stop) {
      for (let stoppedAt: number | undefined; ; await changed.wait(TICK_MS)) {
        if (stop.aborted) stoppedAt ??= Date.now();
        // After a signal the input ends too, and its last records may still change something.
        const over = ending !== undefined || Date.now() - (stoppedAt ?? Date.now()) > 10 * TICK_MS;
        if (!over && !bounded) keep(stage.tick());
        const due = unconfirmed.slice(sent - confirmed);
        if (due.length > 0 || over || (dirty && Date.now() - savedAt > SAVE_MS && !bounded)) await saves.offer();
        if (due.length > 0) {
          sent += due.length;
          await emit(Batch.of(due));
        }
        if (over) return sawNone();
      }
    },
    progress: {
      seeks: false,
      awaited: true,
      unsaved: () => confirmed < sent,
      checkpoint: () => ({ position: sent, behind: [] }),
      async save(position) {
        if (position === confirmed) return;
        unconfirmed.splice(0, position - confirmed);
        confirmed = position;
        changed.ring();
        await saves.offer();
      },
    },
    async close() {
      closed = true;
      changed.ring();
      await saves.idle().finally(() => file?.close());
    },
  };
  return { sink, relay, confirms };
}
