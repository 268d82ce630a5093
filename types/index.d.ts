// What a module for `logkit map` exports.

/** An integer that a `number` would round is a `bigint`. */
export type Value = string | number | bigint | boolean | null | Value[] | { [key: string]: Value | undefined };

export interface LogRecord {
  message?: string;
  file?: string;
  '@id'?: string;
  [key: string]: Value | undefined;
}

/**
 * The default export. It returns a record, several, or null to drop the one given. If it returns nothing, that one
 * goes on with the changes made to it. It cannot be async.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
export type MapFunction = (record: LogRecord) => LogRecord | LogRecord[] | null | void;

/** The optional export `setup`, called once before the first record with the values of `--option`. */
export type Setup = (options: Record<string, string>) => void | Promise<void>;

/** The optional export `close`, called once after the last record. */
export type Close = () => void | Promise<void>;
