import type { Report } from '../base/report.ts';
import { Zone } from '../base/zone.ts';
import { Event } from '../reading/event.ts';
import type { ParseOptions } from '../reading/formats/line-parser.ts';
import { parseInstant } from '../reading/time/instants.ts';
import type { Batch } from '../records/batch.ts';

/**
 * The commonest record: a log4j line from `tail`, with no field that could hold another time. Its first bracket must
 * not open a date, or it could be a line of an access log.
 */
const LOG4J =
  /\{"message":"20\d\d-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d[.,]\d{3} (?:INFO|DEBUG|WARN|ERROR|TRACE) [^"[\\]*(?:\[[a-zA-Z][^"\\]*(?:\\.[^"\\]*)*)?"(?:,"(?:file|@id|hostname|ip)":"[^"\\]*")*\}\n/y;
const TIME_AT = '{"message":"'.length;
const TO_MINUTE = '2026-01-01 00:00'.length;

/** Reads the time of every record. The cursor decides; in log4j lines it is asked only once for each minute. */
export class EventTimes {
  private readonly cursor: Event;
  private readonly detects: boolean;

  constructor(parsing: ParseOptions, report: Report) {
    this.cursor = new Event(parsing, report);
    this.detects = !parsing.own && !parsing.timeFormat;
  }

  /** For a message to the user: a record of the batch that was read last. */
  textOf(number: number): string {
    this.cursor.number = number;
    return this.cursor.logged() ?? String(this.cursor.record);
  }

  /** NaN for a record that has none. */
  of(batch: Batch): Float64Array {
    const { text, bytes } = batch;
    const times = new Float64Array(batch.count);
    const digit = (at: number) => bytes[at]! & 15;
    let minute: string | undefined;
    let minuteStart = 0;
    for (const cursor = this.cursor.open(batch); cursor.next(); ) {
      const { start } = cursor.record;
      LOG4J.lastIndex = start;
      if (!this.detects || !LOG4J.test(text)) {
        times[cursor.number] = cursor.time() ?? Number.NaN;
        continue;
      }
      const at = start + TIME_AT + TO_MINUTE;
      const ms =
        digit(at + 1) * 10_000 + digit(at + 2) * 1000 + digit(at + 4) * 100 + digit(at + 5) * 10 + digit(at + 6);
      if (minute !== undefined && text.startsWith(minute, start + TIME_AT)) {
        times[cursor.number] = minuteStart + ms;
        continue;
      }
      const time = cursor.time();
      times[cursor.number] = time ?? Number.NaN;
      // A date such as 30 February leaves the cursor to find its time, if any, further on in the line.
      const own = time !== undefined && parseInstant(text.slice(start + TIME_AT, at), Zone.utc) !== undefined;
      [minute, minuteStart] = own ? [text.slice(start + TIME_AT, at), time - ms] : [undefined, 0];
    }
    return times;
  }
}
