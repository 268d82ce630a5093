import { nonEmpty, value } from '../declaration.ts';

/** Which store; `openStore` takes its value. */
export const storeFlags = {
  store: value('DIR', 'a folder, or hbase://HOST:PORT (default: $XDG_DATA_HOME/logkit/store)', nonEmpty, {
    env: 'LOGKIT_STORE',
  }),
};
