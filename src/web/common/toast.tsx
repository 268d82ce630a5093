// A word about what was just done, shown wherever the page is scrolled to.
import { useEffect, useState } from 'preact/hooks';
import { sentence } from './format.ts';
import { Button } from './parts.tsx';

const SHOWN_MS = 10_000;

let show: (word: string | Error | undefined) => void = () => {};

export const say = (word: string | Error): void => show(word);

export function Toast() {
  const [word, setWord] = useState<string | Error>();
  show = setWord;
  useEffect(() => {
    const timer = setTimeout(() => setWord(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [word]);
  return (
    <div class={word instanceof Error ? 'toast failure' : 'toast'} role="status">
      {word && (
        <>
          {sentence(word instanceof Error ? word.message : word)}
          <Button kind="quiet" label="Dismiss" onClick={() => setWord(undefined)}>
            ✕
          </Button>
        </>
      )}
    </div>
  );
}
