import type { ConnectionChoices } from '../connectors/kafka/settings.ts';
import type { AllowedFolders } from '../input/finding/allowed-folders.ts';

/** How the server was started. Lengths of time are in milliseconds. */
export interface Settings {
  store: string;
  /** The folder of the server's own data. */
  data: string;
  /** The folders given by `--allow-path`, as they were typed but absolute. */
  allowedPaths: string[];
  allowed: AllowedFolders;
  /** The hosts given by `--allow-listen`. */
  allowedHosts: string[];
  kafka: ConnectionChoices;
  tls: { cert: string; key: string } | undefined;
  trustProxy: string[];
  deadline: number;
  sessionLength: number;
}
