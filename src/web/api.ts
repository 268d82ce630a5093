import { useEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../server/shapes.ts';

export type Params = Record<string, string | number | boolean | undefined>;

export class ApiError extends Error {
  constructor(
    readonly problem: Problem,
    readonly status = 0,
  ) {
    super(problem.error);
  }
}

/** Fired on `window` when the server no longer knows who we are. */
export const LOGGED_OUT = 'logkit-logged-out';

export function withParams(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '' && value !== false);
  return given.length > 0 ? `${path}?${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}` : path;
}

export const sourcePath = (source: string, route: string, params: Params = {}): string =>
  withParams(`sources/${encodeURIComponent(source)}${route}`, params);

export async function api<Answer>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Answer> {
  const headers = { 'x-requested-with': 'logkit', ...(body !== undefined && { 'content-type': 'application/json' }) };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new ApiError({ error: 'the server cannot be reached. Check that logkit serve is running, then reload.' });
  });
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event(LOGGED_OUT));
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  throw new ApiError(
    answer?.error ? answer : { error: `the server answered with status ${response.status}` },
    response.status,
  );
}

export interface Loading<Answer> {
  /** The last answer stays while the next is on its way. */
  data: Answer | undefined;
  error: ApiError | undefined;
  busy: boolean;
  reload(): void;
  cancel(): void;
}

interface LoadOptions {
  /** Asks again when this changes. */
  round?: number;
  /** Asks again, quietly, this many milliseconds after each answer, while the page can be seen. */
  every?: number | undefined;
  /** What is asked then, if not the same path. */
  again?: string;
}

/** Fetches a path, if there is one. A request that is no longer wanted is aborted, which ends its search. */
export function useLoad<Answer>(path: string | undefined, { round, every, again }: LoadOptions = {}): Loading<Answer> {
  const [state, setState] = useState<{ data?: Answer; error?: ApiError; busy?: boolean }>({ busy: !!path });
  const [reloads, setReloads] = useState(0);
  const abort = useRef(() => {});
  const load = async (wanted: string, signal: AbortSignal) => {
    const next = await api<Answer>('GET', wanted, undefined, signal).then(
      (data) => ({ data }),
      (error: ApiError) => ({ error }),
    );
    if (!signal.aborted) setState(next);
  };

  useEffect(() => {
    if (!path) return setState({});
    const controller = new AbortController();
    setState(({ data }) => ({ data, busy: true }));
    load(path, controller.signal);
    abort.current = () => controller.abort();
    return abort.current;
  }, [path, round, reloads]);

  useEffect(() => {
    if (!path || !every || state.busy) return;
    const controller = new AbortController();
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      load(again ?? path, controller.signal);
    }, every);
    return () => {
      controller.abort();
      clearInterval(timer);
    };
  }, [path, every, state]);

  return {
    data: state.data,
    error: state.error,
    busy: state.busy ?? false,
    reload: () => setReloads((count) => count + 1),
    cancel() {
      if (!state.busy) return;
      abort.current();
      setState({ error: new ApiError({ error: 'cancelled' }) });
    },
  };
}

/** Runs changes, and keeps the error of the last. */
export function useAction() {
  const [state, setState] = useState<{ error?: ApiError; busy?: boolean }>({});
  const run = (work: () => Promise<unknown>) => {
    setState({ busy: true });
    return work().then(
      () => setState({}),
      (error: ApiError) => setState({ error }),
    );
  };
  return { ...state, run };
}
