import { Trouble } from '../base/errors.ts';
import { compileRegex } from '../base/regex.ts';
import { escapeRegex } from '../base/text.ts';
import { defineCommand, list, nonEmpty, oneOf, toggle, value } from '../cli/declaration.ts';
import { deadLetterFlags, FILES, KIND_FLAGS } from '../cli/flags/common.ts';
import { reviveDeadLetters } from '../delivery/sinks/dead-letters.ts';
import { fileSource } from '../input/file-arguments.ts';
import { hashStage, MASK_NAMES, maskStage } from '../transforms/masks.ts';
import { ReplaceStage } from '../transforms/replace.ts';
import { SetAside } from '../transforms/set-aside.ts';

const LEAST_KEY = 16;

async function hashKey(path: string | undefined): Promise<string> {
  const { readSecret } = await import('../base/credentials.ts');
  const key = readSecret('--key-file', path, 'LOGKIT_HASH_KEY');
  if (key !== undefined && key.length >= LEAST_KEY) return key;
  throw new Trouble(
    `--hash needs a secret key of ${LEAST_KEY} characters or more, in --key-file or LOGKIT_HASH_KEY. ` +
      'Make one with: openssl rand -hex 32',
  );
}

export default defineCommand({
  name: 'replace',
  kind: 'transform',
  summary: 'search and replace, or mask card numbers and other secrets',
  description: `
Replaces every match of RE in the message with TEXT, in which $1 and $<name> are groups, $& is the match and $$ is a
dollar sign. The earlier value is not kept: its copies in the record, such as a field that parse read from it, change too.

With --mask, every argument is a file. Masks cover all values but @id, and the names of fields, at any depth. They see
through the escapes of URLs, JSON, HTML and nginx. JSON in a message stays JSON, and a masked number becomes text.

    card    13 to 19 digits, also in groups, with an issuer's prefix and a
            right Luhn digit; the last four stay
    cvv     a security code or a PIN, by its name or after a card's number
            and expiry date
    track   the data of a magnetic stripe, and PIN blocks
    iban    an account with its country's length and right check digits;
            the country and the last four stay
    token   passwords and keys, by their names in fields, pairs, XML,
            headers, command lines, URLs and SQL; JWTs, private keys and
            well-known API keys
    email   addresses
    phone   +country numbers, North American and Chinese mobile numbers,
            and grouped numbers that start with 0
    ipv4    addresses

With --field, only the values in those fields are masked, but they are masked wherever the record has them.

--hash puts a name such as card_kfbjmdaoiehpclgnabfe in the place of each value, so that it can still be searched for
and counted. All spellings of a value get one name under one key, which is 80 bits of its HMAC-SHA256. To learn the name
of a value, pass it through the same command. A cvv or a track is never hashed. Without --mask, --hash takes the whole
value of each --field.`,
  args: [{ name: '[RE]', help: 'a regular expression' }, { name: '[TEXT]', help: 'what takes its place' }, FILES],
  flags: {
    mask: list('KIND,...', `mask these: ${MASK_NAMES.join(', ')}`, oneOf(MASK_NAMES)),
    field: list('KEY,...', 'work on these fields and their copies', nonEmpty),
    hash: toggle('put a keyed hash in the place of each value'),
    keyFile: value('FILE', 'where the key for --hash is, if not in LOGKIT_HASH_KEY', nonEmpty),
    ownFields: toggle('replace RE in the fields themselves, and not in their copies'),
    ignoreCase: toggle('ignore case in RE', { short: 'i' }),
    fixed: toggle('take RE and TEXT as plain text', { short: 'F' }),
    ...deadLetterFlags,
    raw: KIND_FLAGS.transform.raw,
  },
  examples: [
    [
      'Mask before records leave the host',
      'logkit tail --once app.log | logkit merge-lines | logkit replace --mask card,cvv,track,iban,token',
    ],
    [
      'Hide users, and still tell them apart',
      'LOGKIT_HASH_KEY=$(openssl rand -hex 32) logkit replace --hash --field user app.json',
    ],
    ['Rewrite with groups', "logkit replace 'worker-(\\d+)' 'w$1' app.log"],
  ],
  sections: {
    Limits: `
RE gets 500 ms for a record. After that the record goes to the dead-letter file, so that it cannot leave unchanged, and
the exit status is 1. To try again, use logkit dead-letters --resend.

Masks run in linear time, and undo four rounds of escapes. They do not look into base64 or other encodings. Put parse first
for a table whose columns name its secrets.

A value that goes on in the next piece of a long line, or a private key of many lines, is masked in each record. So is
what may be the start of a card's number at the end of a piece. Put merge-lines first to have such a value hashed whole,
or to have its rest masked even if the pipeline restarts between two pieces.

UUIDs, hex ids and times are left alone, and so is a number that is named as a trace's,
a span's or a request's id. Any other number with a card's prefix and length is taken for a card one time in ten.`,
    'Exit status':
      '0 if all is done. 1 if a record was set aside, or no record has a field that was to be masked or hashed. 2 on trouble.',
  },
  async build({ args, flags, report }) {
    const input = (files: string[]) => fileSource(files, { raw: flags.raw, report });
    const fields = [...new Set(flags.field)];
    const { mask, hash, ownFields } = flags;
    if (flags.keyFile && !hash) throw new Trouble('--key-file goes with --hash');
    if (mask.length > 0 || hash) {
      if (mask.length + fields.length === 0) throw new Trouble('--hash needs --mask or --field, to say what to hash');
      if (ownFields)
        throw new Trouble('--own-fields goes with RE and TEXT. A mask always covers the copies of a field.');
      const key = hash ? await hashKey(flags.keyFile) : undefined;
      const stage = mask.length > 0 ? maskStage(mask, fields, report, key) : hashStage(fields, key!, report);
      return { source: input(args), stages: [stage] };
    }
    const [search, text, ...files] = args;
    if (!search || text === undefined)
      throw new Trouble("give a pattern and its replacement, as in: logkit replace 'a+' b, or give --mask");
    const pattern = compileRegex(flags.fixed ? escapeRegex(search) : search, flags.ignoreCase ? 'gi' : 'g');
    const replacement = flags.fixed ? text.replaceAll('$', '$$$$') : text;
    const aside = new SetAside('replace', flags.deadLetter, files, report);
    const options = { pattern, replacement, fields: fields.length > 0 ? fields : ['message'], ownFields };
    return { source: input(files), stages: [reviveDeadLetters(), new ReplaceStage(options, aside, report)] };
  },
});
