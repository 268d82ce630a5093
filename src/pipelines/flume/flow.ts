import { excerpt } from '../../base/text.ts';
import type { Component } from './config.ts';
import type { Step } from './shell.ts';

/** What is known of the events of one source. */
export interface Flow {
  readonly source: Component;
  /** The headers that they may have. */
  readonly headers: Set<string>;
  /** Whether they come from elsewhere, and may have any header. */
  foreign: boolean;
  /** The user's modules for `map`, by the Java class that each stands for. */
  readonly modules: ReadonlyMap<string, string>;
}

export type Translate = (component: Component, flow: Flow) => Step[];

/** Translates a component by the first entry that has its type. Undefined if none has. */
export function byType(table: Record<string, Translate>, component: Component, flow: Flow): Step[] | undefined {
  const { type } = component;
  return Object.entries(table).find(([types]) => types.split(' ').includes(type))?.[1](component, flow);
}

/** Checks a header's name as a field's, and notes that the events have it. */
export function header(component: Component, flow: Flow, name: string): string {
  const usable = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name) && name !== 'message';
  if (!usable) component.refuse(`a header cannot be called ${excerpt(name)} here. Rename it, and import again.`);
  flow.headers.add(name);
  return usable ? name : 'RENAME';
}

export const plainTemplate = (text: string): string => text.replace(/[{}]/g, '$&$&');

const TIME_ESCAPES = new Map([
  ...[...'YymdHIMSjaAbBpzsD'].map((letter) => [letter, `%${letter}`] as const),
  ...Object.entries({ n: '%-m', e: '%-d', k: '%-H', l: '%-I' }),
]);

/** From Flume's escapes, such as `%{host}` and `%Y`, to a template. */
export function templateOf(component: Component, text: string): string {
  const template = text.replace(/%\{([\w.-]+)\}|%\[\w*\]|%(.)|[{}]/g, (whole, name?: string, letter?: string) => {
    if (name) return `{${name}|}`;
    if (letter === undefined && whole.length === 1) return plainTemplate(whole);
    if (letter === '%' || letter === 't') return letter === 't' ? '{timestamp}' : '%';
    const format = TIME_ESCAPES.get(letter ?? '');
    if (!format)
      component.refuse(`${whole} has no equivalent. Add a field with annotate or annotate-host, and use {FIELD}.`);
    return format ? `{timestamp:${format}}` : '';
  });
  return template.replace(/(?<=\{timestamp:%-?\w)\}\{timestamp:/g, '');
}
