// The view is in the URL's fragment, so it can be bookmarked, shared and gone back to.
import { useEffect, useState } from 'preact/hooks';
import { type Params, withParams } from './api.ts';

export interface Place {
  page: string;
  id: string | undefined;
  params: Record<string, string | undefined>;
}

export function here(): Place {
  const [, path = '', query] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const [page, id] = path.split('/');
  return {
    page: page || 'search',
    id: id && encodeURIComponent(id),
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

/** The zone goes along from view to view. */
export const link = (path: string, params: Params = {}): string =>
  `#/${withParams(path, { ...params, tz: params.tz ?? here().params.tz })}`;

export function go(path: string, params: Params = {}): void {
  location.hash = link(path, params);
}

function amended(change: Params): string {
  const { page, id, params } = here();
  return link(id ? `${page}/${id}` : page, { ...params, ...change });
}

/** Changes some parameters of the present view. */
export function amend(change: Params): void {
  location.hash = amended(change);
}

/** As `amend`, but Back does not return to the view as it was. */
export function settle(change: Params): void {
  location.replace(amended(change));
}

/** The parameters of a range of time. Either end may be open. */
export const between = (since: number | undefined, until: number) => ({
  since: since === undefined ? 'all' : new Date(since).toISOString(),
  until: new Date(until).toISOString(),
  live: undefined,
});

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
