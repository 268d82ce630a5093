import type { Stage } from '../../delivery/contracts.ts';
import { Batch } from '../../records/batch.ts';
import type { Run } from '../../records/line-reader.ts';

/** Docker's lines are JSON, but what they wrap is text. */
const DOCKER = '{"log":';
/** Joining batches loses their indexes, so it pays only for many small ones. */
const MOST_APART = 8;

/** Passes a file's lines of text through stages, and its records around them, in order. */
export class TextStages {
  private holding = false;

  constructor(private readonly stages: readonly Stage[]) {}

  /** Gives at least one batch, so that a long read that finds nothing can still be stopped. */
  push(runs: readonly Run[]): Batch[] {
    const batches = runs
      .flatMap(({ batch, text }) => {
        if (!text && batch.ascii(0, DOCKER.length) !== DOCKER) return [this.flush(), batch];
        this.holding = true;
        return this.stages.reduce((input, stage) => stage.push(input), batch);
      })
      .filter((batch) => !batch.isEmpty);
    return batches.length === 0 || batches.length > MOST_APART ? [Batch.concat(batches)] : batches;
  }

  flush(): Batch {
    if (!this.holding) return Batch.empty;
    this.holding = false;
    const finish = (input: Batch, stage: Stage) =>
      Batch.concat([input.isEmpty ? input : stage.push(input), stage.end?.({ keeps: () => false }) ?? Batch.empty]);
    return this.stages.reduce(finish, Batch.empty);
  }
}
