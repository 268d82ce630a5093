import { ENDS, OUTPUT } from './layout';

/** Copies bytes, and up to 32 more, and gives the end of those asked for. */
export function copy(to: i32, from: i32, size: i32): i32 {
  let done = 0;
  do {
    v128.store(to + done, v128.load(from + done));
    v128.store(to + done, v128.load(from + done, 16), 16);
    done += 32;
  } while (done < size);
  return to + size;
}

/** Lays spans of the input side by side. `ENDS` has the start and the end of each, which count from `base`. */
export function gather(base: i32, spans: i32): void {
  let to = OUTPUT;
  for (let span = 0; span < spans; span++) {
    const start = load<i32>(span << 3, ENDS);
    to = inline.always(copy(to, base + start, load<i32>(span << 3, ENDS + 4) - start));
  }
}
