// Finds spark-submit, and runs the job with it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { reason, Trouble } from '../../base/errors.ts';
import { packagePath } from '../../base/paths.ts';
import { isLocal, type Plan, planArgument } from './plan.ts';

const JOB = packagePath('src', 'store', 'spark', 'job');
const MAIN = 'logkit_job.py';

export interface SubmitChoices {
  master: string;
  deployMode: 'client' | 'cluster' | undefined;
  conf: (readonly [name: string, value: string])[];
  jars: string[];
  verbose: boolean;
}

function findSubmit(): string {
  const { SPARK_HOME: home, PATH = '' } = process.env;
  const folders = home ? [join(home, 'bin')] : PATH.split(delimiter).filter(Boolean);
  const found = folders.map((folder) => join(folder, 'spark-submit')).find((path) => existsSync(path));
  if (found) return found;
  throw new Trouble(
    home
      ? `SPARK_HOME is ${home}, which has no bin/spark-submit`
      : 'spark-submit is not on PATH. Set SPARK_HOME, or for one machine: pip install pyspark',
  );
}

/** The Maven coordinates of the Kafka connector for the Spark that printed this banner. */
export function connectorFor(banner: string): string {
  const [, spark, major] = /\bversion ((\d+)\.\d+\.\d+)/.exec(banner.replace(/^(?!.*___).*$/gm, '')) ?? [];
  const scala = /Scala version (\d+\.\d+)/.exec(banner)?.[1];
  if (!spark || !scala) throw new Trouble("cannot tell Spark's version. Give its Kafka connector with --jars.");
  if (Number(major) < 4)
    throw new Trouble(`the job needs Spark 4, and this is ${spark}. Set SPARK_HOME to a later one.`);
  return `org.apache.spark:spark-sql-kafka-0-10_${scala}:${spark}`;
}

async function bannerOf(submit: string): Promise<string> {
  try {
    const { stdout, stderr } = await promisify(execFile)(submit, ['--version']);
    return stdout + stderr;
  } catch (error) {
    throw new Trouble(`${reason(error).trim()}\nSpark needs Java 17 or later, on PATH or in JAVA_HOME.`);
  }
}

/** The program and its arguments. */
export async function submitCommand(plan: Plan, choices: SubmitChoices): Promise<string[]> {
  const { master, deployMode, jars } = choices;
  const submit = findSubmit();
  const conf = new Map([
    ...(choices.verbose ? [] : [['spark.log.level', 'ERROR'] as const]),
    ['spark.scheduler.mode', 'FAIR'],
    // Spark's 200 would cost more than a second for each batch. A checkpoint keeps the number that it began with.
    ['spark.sql.shuffle.partitions', isLocal(master) ? '2' : '16'],
    ['spark.sql.streaming.noDataMicroBatches.enabled', 'false'],
    ['spark.sql.streaming.numRecentProgressUpdates', '30'],
    ...choices.conf,
  ]);
  /** A flag of spark-submit replaces its setting, so it has to carry what that lists. */
  const listing = (flag: string, setting: string, items: string[]) =>
    items.length > 0 ? [flag, [conf.get(setting) ?? [], items].flat().join(',')] : [];
  const hasConnector = [...jars, ...conf.values()].some((text) => text.includes('spark-sql-kafka'));
  const modules = readdirSync(JOB).filter((name) => name.endsWith('.py') && name !== MAIN);
  return [
    submit,
    ...['--master', master],
    // In cluster mode the job has its name before its own code runs.
    ...['--name', conf.get('spark.app.name') ?? plan.name],
    ...(deployMode ? ['--deploy-mode', deployMode] : []),
    ...listing('--packages', 'spark.jars.packages', hasConnector ? [] : [connectorFor(await bannerOf(submit))]),
    ...listing('--jars', 'spark.jars', jars),
    ...listing('--files', 'spark.files', plan.kafkaConfig && deployMode === 'cluster' ? [plan.kafkaConfig] : []),
    ...[...conf].flatMap(([name, value]) => ['--conf', `${name}=${value}`]),
    ...listing(
      '--py-files',
      'spark.submit.pyFiles',
      modules.map((name) => join(JOB, name)),
    ),
    join(JOB, MAIN),
    planArgument(plan),
  ];
}

/** As a shell takes it. */
export const commandLine = (words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');

/** Runs until the job ends, or `stop` fires and Spark has shut down. All that Spark prints goes to standard error. */
export async function runSubmit([submit, ...args]: string[], stop: AbortSignal): Promise<void> {
  if (stop.aborted) return;
  const env = { PYTHONDONTWRITEBYTECODE: '1', ...process.env };
  const child = spawn(submit!, args, { stdio: ['ignore', 2, 2], env });
  const end = () => child.kill('SIGTERM');
  stop.addEventListener('abort', end);
  const [code, signal] = await once(child, 'exit').catch((error) => {
    throw new Trouble(`cannot run ${submit}: ${reason(error)}`);
  });
  stop.removeEventListener('abort', end);
  if (code !== 0 && !stop.aborted)
    throw new Trouble(
      `the job ended with ${signal ?? `status ${code}`}; see above. Submitted again, it goes on from its checkpoint.`,
    );
}
