// What a source's settings mean, and whether they are allowed.
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { Trouble } from '../../base/errors.ts';
import { compileRegex } from '../../base/regex.ts';
import { unheard } from '../../base/report.ts';
import { parseCount, parseDuration, within } from '../../base/units.ts';
import { Zone } from '../../base/zone.ts';
import { oneOf } from '../../cli/declaration.ts';
import { parseEncoding } from '../../connectors/files/line-cutter.ts';
import { isTopicName, TOPIC_RULE } from '../../connectors/kafka/settings.ts';
import { type Address, parseAddress } from '../../connectors/listening/address.ts';
import { type Endpoint, parseEndpoint } from '../../connectors/syslog/endpoint.ts';
import { isUnder, leadsOut } from '../../input/finding/allowed-folders.ts';
import { parseFilter } from '../../language/filter/syntax.ts';
import { ROLES } from '../../reading/events/rules.ts';
import { mergeStages, PRESETS } from '../../reading/events/stages.ts';
import { catalogue } from '../../reading/formats/catalogue.ts';
import { BASIC_FORMATS } from '../../reading/formats/format.ts';
import { grokFormat } from '../../reading/formats/grok/grok-format.ts';
import { layoutFormat, regexFormat } from '../../reading/formats/layout.ts';
import { parseLocale } from '../../reading/time/months.ts';
import { compileTimeFormat } from '../../reading/time/time-format.ts';
import { sourceName } from '../../store/store.ts';
import { MASK_NAMES } from '../../transforms/masks.ts';
import type { SavedSource } from '../data.ts';
import { given, Refusal } from '../refusal.ts';
import type { Settings } from '../settings.ts';
import type { Reading, SourceSpec } from '../shapes.ts';

export const stateOf = ({ id }: SavedSource, folder: string): string => join(folder, 'positions', `${id}.state`);
export const groupOf = ({ name, id }: SavedSource): string => `logkit-serve-${name}-${id}`;

/** A followed file is read line by line, so it has no header that could name the columns of a table. */
const formatNames = () =>
  [...catalogue().formats.map(({ name }) => name), ...BASIC_FORMATS.keys()].filter((name) => name !== 'csv').sort();

/** The first format and the first role are the usual ones. */
export const choices = () => ({
  formats: ['auto', ...formatNames()],
  masks: MASK_NAMES,
  presets: [...PRESETS],
  roles: [...ROLES],
});

export const parseRetention = (retain: string | undefined): number | undefined =>
  given('the time to keep events for', retain, within(parseDuration, '1h', '60y'));

/** Each setting is read as the flag of the same meaning is. */
export function readSettings(spec: Reading) {
  const several = <Choice extends string>(name: string, texts: string[] = [], known: readonly Choice[]) =>
    texts.flatMap((text) => given(name, text, oneOf(known)) ?? []);
  const format = given('the format', spec.format, (name) => oneOf(choices().formats)(name));
  const layout = given('the layout', spec.layout, layoutFormat);
  const regex = given('the regular expression', spec.regex, regexFormat);
  const grok = given('the grok pattern', spec.grok, (pattern) => grokFormat([pattern]));
  if ([layout, regex, grok, format].filter(Boolean).length > 1)
    throw new Trouble(
      'a format, a layout, a regular expression and a grok pattern each say how to read a line. Give one of them.',
    );
  const merging = {
    pattern: given('the multi-line pattern', spec.pattern, compileRegex),
    role: given('the role', spec.role, oneOf(ROLES)),
    presets: several('the preset', spec.presets, PRESETS),
  };
  mergeStages(merging, unheard());
  const parsing = {
    format,
    own: regex ?? layout ?? grok,
    separator: spec.separator?.replaceAll('\\t', '\t') || undefined,
    timeFormat: given('the time format', spec.timeFormat, compileTimeFormat) ?? layout?.timeFormat,
    locale: given('the language', spec.locale, parseLocale),
    year: given('the year', spec.year, within(parseCount, '1970', '9999')),
  };
  given('the time zone', spec.zone?.trim(), Zone.named);
  return {
    merging,
    /** Undefined if a search finds the same fields by itself. */
    parsing: Object.values(parsing).some(Boolean) ? parsing : undefined,
    zone: spec.zone?.trim() || undefined,
    encoding: given('the encoding', spec.encoding, parseEncoding) ?? 'utf-8',
    masks: several('the mask', spec.masks, MASK_NAMES),
    expression: given('the filter', spec.where, parseFilter),
    retain: parseRetention(spec.retain),
  };
}

/** This refuses early what is plainly not allowed. The check at the reading itself is what holds. */
function checkGlob(glob: string, { allowedPaths, allowed }: Settings): void {
  if (allowedPaths.length === 0) throw new Refusal(403, 'to read files, start the server with --allow-path DIR');
  if (!isAbsolute(glob) || /(?:^|\/)\.\.(?:\/|$)|\0/.test(glob))
    throw new Trouble(`give an absolute path with no .. in it, such as ${allowedPaths[0]}/*.log`);
  const { base } = picomatch.scan(glob);
  if (![...allowedPaths, ...allowed.inside].some((folder) => isUnder(base, folder)) || leadsOut(base, allowed))
    throw new Refusal(403, `${glob} leads outside what --allow-path allows: ${allowedPaths.join(', ')}`);
}

export const listens = ({ kind }: SourceSpec): boolean => kind === 'syslog' || kind === 'http';
export const addressOf = ({ from }: Reading): Address => parseAddress(from.trim());
export const endpointsOf = ({ from }: Reading): Endpoint[] =>
  from
    .trim()
    .split(/[\s,]+/)
    .map(parseEndpoint);

function checkListener(spec: SourceSpec, { allowedHosts, tls }: Settings): void {
  const addresses: (Address & Partial<Endpoint>)[] = spec.kind === 'http' ? [addressOf(spec)] : endpointsOf(spec);
  for (const { host, port, protocol } of addresses) {
    if (port === 0) throw new Trouble('give the port that senders will use');
    if (!['127.0.0.1', '::1', ...allowedHosts].includes(host))
      throw new Refusal(403, `to listen on ${host}, start the server with --allow-listen ${host}`);
    if (protocol === 'tls' && !tls) throw new Trouble('for tls://, start the server with --https-cert and --https-key');
  }
}

export function checkSource(spec: SourceSpec, settings: Settings): void {
  sourceName(spec.name);
  readSettings(spec);
  if (spec.kind === 'files') checkGlob(spec.from, settings);
  else if (listens(spec)) checkListener(spec, settings);
  else if (!isTopicName(spec.from)) throw new Trouble(TOPIC_RULE);
}
