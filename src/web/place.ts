// The view is in the URL's fragment, so it can be bookmarked, shared and gone back to.
import { useEffect, useState } from 'preact/hooks';
import { type Params, withParams } from './api.ts';

export interface Place {
  page: string;
  id: string | undefined;
  params: Record<string, string | undefined>;
}

function here(): Place {
  const [, path = '', query] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const [page, id] = path.split('/');
  return {
    page: page || 'search',
    id: id && encodeURIComponent(id),
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const link = (path: string, params: Params = {}): string => `#/${withParams(path, params)}`;

export function go(path: string, params: Params = {}): void {
  location.hash = link(path, params);
}

/** Changes some parameters of the present view. */
export function amend(change: Params): void {
  const { page, id, params } = here();
  go(id ? `${page}/${id}` : page, { ...params, ...change });
}

export function usePlace(): Place {
  const [place, setPlace] = useState(here);
  useEffect(() => {
    const follow = () => setPlace(here());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}
