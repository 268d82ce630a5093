// The flags that `serve` and `users` share.
import { nonEmpty, value } from '../cli/declaration.ts';
import { storeFlags } from '../cli/flags/store.ts';

export const dataFlags = {
  ...storeFlags,
  data: value(
    'DIR',
    'where users, sources, dashboards and alerts are kept (default: .serve in the store; for HBase, under $XDG_STATE_HOME)',
    nonEmpty,
    { env: 'LOGKIT_DATA' },
  ),
};
