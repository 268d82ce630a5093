import type { Component } from './config.ts';
import { byType, type Flow, header, plainTemplate } from './flow.ts';
import { fromJavaReplacement, regexOf } from './regex.ts';
import { operands, option, type Step, step, toggled } from './shell.ts';

const ADVICE = [
  [/morphline/, 'logkit parse, annotate and map do what morphlines do. Give --map CLASS=MODULE, and import again.'],
  [/./, 'Write it as a module for logkit map, and import again with --map CLASS=MODULE.'],
] as const;

/** An interceptor sees an event's headers, and never its body. */
const preserving = (interceptor: Component, usual: boolean) =>
  toggled('preserve-existing --own-fields', interceptor.flag('preserveExisting', usual));

function timestamp(interceptor: Component, flow: Flow): Step[] {
  const key = header(interceptor, flow, interceptor.get('headerName', 'header') ?? 'timestamp');
  return [step('annotate', option('timestamp', key), preserving(interceptor, false))];
}

/** The fork that merges lines also has a host interceptor of its own, which writes both name and address. */
function host(interceptor: Component, flow: Flow): Step[] {
  const named = (key: string, usual: string) => header(interceptor, flow, interceptor.get(key) ?? usual);
  const useIp = interceptor.flag('useIP', true);
  const ofFork =
    interceptor.get('useHostname', 'hostname', 'ip') ??
    (interceptor.get('hostHeader') ? undefined : flow.source.get('multiline'));
  const ipKey = useIp && (ofFork ? named('ip', 'ip') : named('hostHeader', 'host'));
  const nameKey = ofFork
    ? interceptor.flag('useHostname', true) && named('hostname', 'hostname')
    : !useIp && named('hostHeader', 'host');
  if (!ipKey && !nameKey) return [];
  const flags = [
    ipKey ? option('ip-key', ipKey) : '--no-ip',
    nameKey ? [...option('hostname-key', nameKey), '--fqdn'] : '--no-hostname',
  ];
  return [step('annotate-host', ...flags, toggled('preserve-existing', interceptor.flag('preserveExisting', false)))];
}

function constant(interceptor: Component, flow: Flow): Step[] {
  const key = header(interceptor, flow, interceptor.get('key') ?? 'key');
  const value = plainTemplate(interceptor.get('value') ?? 'value');
  return [step('annotate', option('set', `${key}=${value}`), preserving(interceptor, true))];
}

function uuid(interceptor: Component, flow: Flow): Step[] {
  const key = header(interceptor, flow, interceptor.get('headerName') ?? 'id');
  const prefix = interceptor.get('prefix');
  const preserve = preserving(interceptor, true);
  if (!prefix) return [step('annotate', option('uuid', key), preserve)];
  return [
    step('annotate', '--uuid @uuid', option('set', `${key}=${plainTemplate(prefix)}{@uuid}`), '--drop @uuid', preserve),
  ];
}

function regexFilter(interceptor: Component): Step[] {
  // It is found anywhere, so `.*` at either end says nothing, and costs time that grows with the square of a line.
  const java = (interceptor.get('regex') ?? '.*').replace(/^\.\*(?![?+{]|$)/, '').replace(/(?<=[\w)\]])\.\*$/, '');
  return [
    step(
      'filter',
      toggled('invert', interceptor.flag('excludeEvents', false)),
      option('regex', regexOf(interceptor, java) || '^'),
    ),
  ];
}

function regexExtractor(interceptor: Component, flow: Flow): Step[] {
  const keys = interceptor.parts('serializers', 'serializer').map((serializer) => {
    if (!['', 'default', 'regexextractorinterceptorpassthroughserializer'].includes(serializer.type))
      serializer.refuseWhole([[/./, 'logkit parse --time-format reads a time, and logkit map does the rest.']]);
    return header(interceptor, flow, serializer.need('name'));
  });
  if (keys.length === 0) interceptor.refuse('serializers is missing');
  const groups = keys.map((key, at) => (/^[a-z]\w*$/i.test(key) ? key : `group${at + 1}`));
  const renames = keys.flatMap((key, at) => option('rename', groups[at] !== key && `${groups[at]}=${key}`));
  const pattern = regexOf(interceptor, interceptor.need('regex'), { groups });
  return [step('parse', option('regex', pattern)), step('annotate', renames, '--drop @unparsed')];
}

function searchReplace(interceptor: Component): Step[] {
  interceptor.onlyUsual('charset', 'UTF-8', "Give the source's command --encoding.");
  const pattern = regexOf(interceptor, interceptor.need('searchPattern')) || '(?:)';
  return [step('replace', operands(pattern, fromJavaReplacement(interceptor.get('replaceString') ?? '')))];
}

function removeHeader(interceptor: Component): Step[] {
  interceptor.onlyUsual('fromListSeparator', '\\s*,\\s*', 'Put commas between the names.');
  const names = [interceptor.get('withName') ?? '', ...(interceptor.get('fromList') ?? '').split(',')].map((name) =>
    name.trim(),
  );
  const drops = names.flatMap((name) => option('drop', name !== '' && name !== 'message' && name));
  const steps = drops.length > 0 ? [step('annotate', '--own-fields', drops)] : [];
  const matching = interceptor.get('matching');
  if (matching === undefined) return steps;
  const pattern = JSON.stringify(`^(?!message$|@)(?:${regexOf(interceptor, matching, { whole: true })})$`);
  return [...steps, step('map', option('eval', `for (const key in r) if (key.match(${pattern})) delete r[key];`))];
}

const INTERCEPTORS = {
  'timestamp timestampinterceptor': timestamp,
  'host hostinterceptor': host,
  'static staticinterceptor': constant,
  uuidinterceptor: uuid,
  'regex_filter regexfilteringinterceptor': regexFilter,
  'regex_extractor regexextractorinterceptor': regexExtractor,
  'search_replace searchandreplaceinterceptor': searchReplace,
  'remove_header removeheaderinterceptor': removeHeader,
};

/** A Java class is named with or without its `$Builder`. */
export const className = (type: string): string => type.replace(/\$\w*Builder$/, '');

export function interceptorSteps(interceptor: Component, flow: Flow): Step[] {
  const module = flow.modules.get(className(interceptor.get('type') ?? ''));
  if (module !== undefined) {
    flow.foreign = true;
    const keys = interceptor.keys().filter((key) => key !== 'type');
    return [
      step(
        'map',
        keys.flatMap((key) => option('option', `${key}=${interceptor.get(key) ?? ''}`)),
        operands(module),
      ),
    ];
  }
  const steps = byType(INTERCEPTORS, interceptor, flow);
  if (!steps) interceptor.refuseWhole(ADVICE);
  return steps ?? [];
}
