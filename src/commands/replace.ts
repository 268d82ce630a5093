import { Trouble } from '../base/errors.ts';
import { compileRegex } from '../base/regex.ts';
import { escapeRegex } from '../base/text.ts';
import { defineCommand, list, nonEmpty, oneOf, toggle } from '../cli/declaration.ts';
import { FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { fileSource } from '../input/file-arguments.ts';
import { MASK_NAMES } from '../transforms/masks.ts';
import { maskStage, replaceStage } from '../transforms/replace.ts';

export default defineCommand({
  name: 'replace',
  kind: 'transform',
  summary: 'search and replace, or mask card numbers and other secrets',
  description: `
Replaces every match of RE in the message with TEXT, in which $1 and $<name> are groups, $& is the match and $$ is a
dollar sign. The earlier value is not kept.

With --mask, every argument is a file, and every value but @id is covered, at any depth. A masked number becomes text.

    card    13 to 19 digits, also in groups, with an issuer's prefix and a
            right Luhn digit; the last four stay
    email   addresses
    phone   +country numbers, North American and Chinese mobile numbers,
            and grouped numbers that start with 0
    token   what follows password=, token:, Bearer and the like, fields with
            such names, JWTs, well-known API keys, passwords in URLs
    ipv4    addresses`,
  args: [{ name: '[RE]', help: 'a regular expression' }, { name: '[TEXT]', help: 'what takes its place' }, FILES],
  flags: {
    mask: list('KIND,...', `mask these: ${MASK_NAMES.join(', ')}`, oneOf(MASK_NAMES)),
    field: list('KEY,...', 'work on these fields only', nonEmpty),
    ignoreCase: toggle('ignore case in RE', { short: 'i' }),
    fixed: toggle('take RE and TEXT as plain text', { short: 'F' }),
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    ['Mask before records leave the host', 'logkit tail --once app.log | logkit replace --mask card,email,token'],
    ['Rewrite with groups', "logkit replace 'worker-(\\d+)' 'w$1' app.log"],
  ],
  sections: {
    Limits: `
RE gets 500 ms for a record. After that the record goes on unchanged, marked @unreplaced, and the exit status is 1.
Masks run in linear time. They go by shape, so try them on your own logs; the names of fields are not masked.`,
  },
  build({ args, flags, report }) {
    const input = (files: string[]) => fileSource(files, { raw: flags.raw, report });
    const fields = [...new Set(flags.field)];
    if (flags.mask.length > 0) return { source: input(args), stages: [maskStage(flags.mask, fields, report)] };
    const [search, text, ...files] = args;
    if (!search || text === undefined)
      throw new Trouble("give a pattern and its replacement, as in: logkit replace 'a+' b, or give --mask");
    const pattern = compileRegex(flags.fixed ? escapeRegex(search) : search, flags.ignoreCase ? 'gi' : 'g');
    const replacement = flags.fixed ? text.replaceAll('$', '$$$$') : text;
    const stage = replaceStage(pattern, replacement, fields.length > 0 ? fields : ['message'], report);
    return { source: input(files), stages: [stage] };
  },
});
