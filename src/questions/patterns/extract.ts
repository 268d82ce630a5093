/** All that `patterns` needs of some events, as data that one thread can hand to another. */
export interface ShapeExtract {
  /** Each shape, and the first message that had it. */
  shapes: string[];
  examples: string[];
  /** For each event, the number of its shape, and its time or NaN. */
  numbers: Int32Array;
  times: Float64Array;
}

export class ShapeExtractor {
  private known = new Map<string, number>();
  private examples: string[] = [];
  private numbers: number[] = [];
  private times: number[] = [];

  add(shape: string, message: string, time: number | undefined): void {
    let number = this.known.get(shape);
    if (number === undefined) {
      number = this.examples.push(message) - 1;
      this.known.set(shape, number);
    }
    this.numbers.push(number);
    this.times.push(time ?? Number.NaN);
  }

  /** The events since the last call. */
  take(): ShapeExtract {
    const { known, examples, numbers, times } = this;
    [this.known, this.examples, this.numbers, this.times] = [new Map(), [], [], []];
    return { shapes: [...known.keys()], examples, numbers: new Int32Array(numbers), times: new Float64Array(times) };
  }
}
