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
import { layoutFormat, regexFormat } from '../../reading/formats/layout.ts';
import { FORMAT_NAMES } from '../../reading/formats/line-parser.ts';
import { parseLocale } from '../../reading/time/months.ts';
import { compileTimeFormat } from '../../reading/time/time-format.ts';
import { sourceName } from '../../store/store.ts';
import { MASK_NAMES } from '../../transforms/masks.ts';
import type { SavedIntake } from '../data.ts';
import { given, Refusal } from '../refusal.ts';
import type { Settings } from '../settings.ts';
import type { Intake, Reading } from '../shapes.ts';

export const stateOf = ({ id }: SavedIntake, folder: string): string => join(folder, 'positions', `${id}.state`);
export const groupOf = ({ name, id }: SavedIntake): string => `logkit-serve-${name}-${id}`;

export const CHOICES = { formats: FORMAT_NAMES, masks: MASK_NAMES, presets: [...PRESETS], roles: [...ROLES] };

export const parseRetention = (retain: string | undefined): number | undefined =>
  given('the time to keep events for', retain, within(parseDuration, '1h', '60y'));

/** Each setting is read as the flag of the same meaning is. */
export function readSettings(intake: Reading) {
  const several = <Choice extends string>(name: string, texts: string[] = [], choices: readonly Choice[]) =>
    texts.flatMap((text) => given(name, text, oneOf(choices)) ?? []);
  const format = given('the format', intake.format, oneOf(CHOICES.formats));
  const layout = given('the layout', intake.layout, layoutFormat);
  const regex = given('the regular expression', intake.regex, regexFormat);
  if ([layout, regex, format].filter(Boolean).length > 1)
    throw new Trouble('a format, a layout and a regular expression each say how to read a line. Give one of them.');
  const merging = {
    pattern: given('the multi-line pattern', intake.pattern, compileRegex),
    role: given('the role', intake.role, oneOf(ROLES)),
    presets: several('the preset', intake.presets, PRESETS),
  };
  mergeStages(merging, unheard());
  const parsing = {
    format,
    own: regex ?? layout,
    separator: intake.separator?.replaceAll('\\t', '\t') || undefined,
    timeFormat: given('the time format', intake.timeFormat, compileTimeFormat) ?? layout?.timeFormat,
    locale: given('the language', intake.locale, parseLocale),
    year: given('the year', intake.year, within(parseCount, '1970', '9999')),
  };
  given('the time zone', intake.zone?.trim(), Zone.named);
  return {
    merging,
    /** Undefined if a search finds the same fields by itself. */
    parsing: Object.values(parsing).some(Boolean) ? parsing : undefined,
    zone: intake.zone?.trim() || undefined,
    encoding: given('the encoding', intake.encoding, parseEncoding) ?? 'utf-8',
    masks: several('the mask', intake.masks, MASK_NAMES),
    expression: given('the filter', intake.where, parseFilter),
    retain: parseRetention(intake.retain),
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

export const listens = ({ kind }: Intake): boolean => kind === 'syslog' || kind === 'http';
export const addressOf = ({ from }: Reading): Address => parseAddress(from.trim());
export const endpointsOf = ({ from }: Reading): Endpoint[] =>
  from
    .trim()
    .split(/[\s,]+/)
    .map(parseEndpoint);

function checkListener(intake: Intake, { allowedHosts, tls }: Settings): void {
  const addresses: (Address & Partial<Endpoint>)[] = intake.kind === 'http' ? [addressOf(intake)] : endpointsOf(intake);
  for (const { host, port, protocol } of addresses) {
    if (port === 0) throw new Trouble('give the port that senders will use');
    if (!['127.0.0.1', '::1', ...allowedHosts].includes(host))
      throw new Refusal(403, `to listen on ${host}, start the server with --allow-listen ${host}`);
    if (protocol === 'tls' && !tls) throw new Trouble('for tls://, start the server with --https-cert and --https-key');
  }
}

export function checkIntake(intake: Intake, settings: Settings): void {
  sourceName(intake.name);
  readSettings(intake);
  if (intake.kind === 'files') checkGlob(intake.from, settings);
  else if (listens(intake)) checkListener(intake, settings);
  else if (!isTopicName(intake.from)) throw new Trouble(TOPIC_RULE);
}
