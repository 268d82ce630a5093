import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { java } from '../../../scripts/services/toolbox.js';
import { Trouble } from '../../../src/base/errors.ts';
import { compileRegex } from '../../../src/base/regex.ts';
import { fromJavaRegex, fromJavaReplacement } from '../../../src/pipelines/flume/regex.ts';
import { importAgent } from '../../../src/pipelines/flume/script.ts';
import { awkwardText, seeded } from '../../support/random.js';
import { ROOT, test } from '../../support/sandbox.js';

const FUZZ = Number(process.env.FUZZ ?? 1);
const SAMPLES = ['taildir', 'spooldir', 'interceptors'].map((name) =>
  readFileSync(`${ROOT}/test/fixtures/flume/${name}.conf`, 'utf8').split('\n'),
);
const VALUES =
  String.raw`' " $(mark) ;mark; \nmark\n '\nmark\n' ${'`mark`'} \\ \u0000 %{x} %[ %Y {} -x __proto__ constructor 0 -1
  99999999999999999999 true avro hdfs taildir spooldir exec file multiplexing static remove_header regex_extractor
  org.apache.flume.source.kafka.KafkaSource org.apache.flume.channel.kafka.KafkaChannel c1 k1 (?< [a \\p{ message`.split(
    /\s+/,
  );

function refusedOr(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Trouble) return undefined;
    throw error;
  }
}

function mutated(random) {
  const { pick, below, chance, times } = random;
  const lines = [...pick(SAMPLES)];
  for (let edits = 1 + below(4); edits > 0; edits--) {
    const at = below(lines.length);
    const [key, value = ''] = lines[at].split(' = ');
    const junk = chance(0.2)
      ? awkwardText(random)
      : [pick(VALUES), ...times(1, () => pick(VALUES))].join(pick([' ', '']));
    lines[at] = pick([
      '',
      `${key} = ${junk}`,
      `${key} = ${value}${junk}`,
      `${key}${junk} = ${value}`,
      pick(pick(SAMPLES)),
    ]);
  }
  // A name is changed everywhere, or it would only be unknown.
  return chance(0.3)
    ? lines.join('\n').replaceAll(pick(['agent', 'c1', 's1', 'api', 'mc1']), () => pick(VALUES))
    : lines.join('\n');
}

test('any configuration is refused, or gives a script that runs nothing but logkit', async ({ box }) => {
  const scripts = Array.from({ length: 1500 * FUZZ }, (_, seed) =>
    refusedOr(() => importAgent(mutated(seeded(seed)), { modules: [], environment: {} }).script),
  ).filter(Boolean);
  const suspects = scripts.filter((script) => script.includes('mark')).slice(0, 150 * FUZZ);
  expect(suspects.length).toBeGreaterThan(100);
  for (const [at, script] of suspects.entries()) box.write(`scripts/${at}`, script.replace(/^echo "\$0.*/m, ''));
  // logkit stands aside, but runs the branches of a route as the real one does.
  const { stderr } = await box.sh(`
    logkit() { while (($#)); do if [[ $1 == --to ]]; then eval "$2"; fi; shift; done; }
    mark() { echo "a value was run" >&2; }
    sleep() { :; }
    for script in scripts/*; do (source $script); done`);
  expect(stderr).toBe('');
});

const JAVA = `
import java.util.*;
public class Replace {
  public static void main(String[] args) {
    for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
      String[] parts = Arrays.stream(in.nextLine().split(" ", -1))
        .map(part -> new String(Base64.getDecoder().decode(part))).toArray(String[]::new);
      try {
        System.out.println(Base64.getEncoder().encodeToString(parts[2].replaceAll(parts[0], parts[1]).getBytes()));
      } catch (RuntimeException refused) {
        System.out.println("!");
      }
    }
  }
}`;
const PIECES =
  String.raw`a b B 1 - ] } ' " 转 . \. \- \: \' \d \w \s \S \h \H \t \e \011 \x41 \x{8f6c} \u0062 \A \z \Z ^ \Qa.-\E \p{Alpha}
  \P{Digit} \p{Punct} \p{L} \p{Lu} \p{IsHan} [ab] [^a] []a] [^]a] [a\-b] [\p{Digit}.] [a-z&&[^b]] [\Q]-\E] (a) (?:a|1) (?=a) (?>a)
  (?i) a* b+ .? 1{2} a*+ a+? \G`.split(/\s+/);

test('a pattern is refused, or replaces what it does in Java', ({ box }) => {
  const cases = Array.from({ length: 4000 * FUZZ }, (_, seed) => {
    const { pick, times } = seeded(seed);
    const pattern = [pick(PIECES), ...times(2, () => pick(PIECES))].join('');
    const replacement = pick(['<$0>', '\\$1', '$0\\1', '\\\\', ...(pattern.includes('(a)') ? ['$1\\1'] : [])]);
    return [pattern, replacement, times(12, () => pick([...'aabbAB11-.:]}\'" \t\n转\x1b'])).join('')];
  });
  box.write('Replace.java', JAVA);
  const input = cases.map((parts) => parts.map((part) => Buffer.from(part).toString('base64')).join(' ')).join('\n');
  const answers = execFileSync(java(), ['-Dfile.encoding=UTF-8', box.path('Replace.java')], {
    input,
    maxBuffer: 2 ** 28,
  })
    .toString()
    .split('\n');
  let compared = 0;
  for (const [at, [pattern, replacement, text]] of cases.entries()) {
    const ours = refusedOr(() => fromJavaRegex(pattern));
    if (ours === undefined || answers[at] === '!') continue;
    const replaced = text.replace(compileRegex(ours, 'g'), fromJavaReplacement(replacement));
    expect(replaced, JSON.stringify([pattern, ours, replacement, text])).toBe(
      Buffer.from(answers[at], 'base64').toString(),
    );
    compared++;
  }
  expect(compared).toBeGreaterThan(cases.length / 2);
});
