import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Trouble } from '../../../base/errors.ts';
import { compileRegex } from '../../../base/regex.ts';
import { typedText } from '../field-rules.ts';
import { ListedLayer } from '../layer.ts';
import type { OwnFormat } from '../line-parser.ts';
import { builtInParts, expand, type Parts, readParts } from './expand.ts';

/** The first of the patterns that is found in a text gives its fields. `paths` are files or folders of more parts. */
export function grokFormat(patterns: readonly string[], paths: readonly string[] = []): OwnFormat {
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : path,
  );
  const parts = new Map([builtInParts(), ...files.map(readParts)].flatMap((each) => [...each]));
  const compiled = patterns.map((pattern) => compile(pattern, parts));
  return {
    source: patterns.join("' or '"),
    recipe: files.every((file) => statSync(file).isFile()) ? { grok: patterns, parts: files } : undefined,
    read(text) {
      for (const { regex, groups, types } of compiled) {
        const match = regex.exec(text);
        if (!match) continue;
        const layer = new ListedLayer('grok');
        for (const [at, name] of groups.entries()) {
          const value = match[at + 1];
          if (!value) continue;
          layer.add(name, typedText(value, types[name]), types[name] === 'text');
          // A dot stops at the end of a line, and the stack trace under that line must not be lost.
          if (name === 'message') layer.inner ??= value + text.slice(match.index + match[0].length);
        }
        layer.wraps = layer.inner !== undefined;
        return layer;
      }
      return undefined;
    },
  };
}

function compile(pattern: string, parts: Parts) {
  // To Logstash, (?m) means that a dot matches a newline.
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const { source, groups, types } = expand(pattern.slice(prefix.length), parts);
  if (groups.length === 0) throw new Trouble(`'${pattern}' names no field. Try '%{IP:client} %{NUMBER:ms:int}'.`);
  try {
    return { regex: compileRegex(source, `m${flags.replace('m', 's')}`), groups, types };
  } catch (error) {
    throw error instanceof Trouble ? new Trouble(error.message.replace(source, () => pattern)) : error;
  }
}
