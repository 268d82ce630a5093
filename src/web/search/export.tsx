import type { Search } from '../../server/shapes.ts';
import { api, sourcePath } from '../api.ts';
import { Button } from '../common/parts.tsx';
import { say } from '../common/toast.tsx';

interface Props {
  source: string;
  search: Search;
  columns: string | undefined;
  disabled: boolean;
}

/** The browser saves the file itself, however large. It would save a refusal too, so an empty range is asked for first. */
export function Export({ source, search, columns, disabled }: Props) {
  const save = async (format: string) => {
    await api('GET', sourcePath(source, '/fields', { q: search.q, since: '1970-01-01', until: '1970-01-01' }));
    const href = `api/${sourcePath(source, '/export', { ...search, format, columns })}`;
    Object.assign(document.createElement('a'), { href, download: `${source}.${format}` }).click();
  };
  return ['csv', 'ndjson'].map((format) => (
    <Button key={format} kind="quiet" disabled={disabled} onClick={() => save(format).catch(say)}>
      Export {format.toUpperCase()}
    </Button>
  ));
}
