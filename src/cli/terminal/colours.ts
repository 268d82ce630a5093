import type { ChalkInstance } from 'chalk';

/** chalk for standard output, which also heeds `NO_COLOR`. */
export async function colours(): Promise<ChalkInstance> {
  const { default: chalk, Chalk } = await import('chalk');
  return process.env.NO_COLOR ? new Chalk({ level: 0 }) : chalk;
}
