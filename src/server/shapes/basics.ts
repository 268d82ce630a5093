import { type Static, type TProperties, Type } from '@sinclair/typebox';

export const text = (maxLength: number, description: string) => Type.String({ maxLength, description });
export const optional = (maxLength: number, description: string) => Type.Optional(text(maxLength, description));
export const among = <const Choice extends string>(choices: readonly Choice[], extras = {}) =>
  Type.Unsafe<Choice>({ type: 'string', enum: choices, ...extras });
export const strict = <P extends TProperties>(properties: P) =>
  Type.Object(properties, { additionalProperties: false });
export const Instant = Type.Integer({ minimum: -8e15, maximum: 8e15, description: 'epoch milliseconds' });
export const Warnings = Type.Array(Type.String(), { description: 'what the commands would say on standard error' });
export const Command = Type.String({ description: 'the shell pipeline that gives the same answer' });

export const Problem = Type.Object({
  error: Type.String(),
  start: Type.Optional(Type.Integer({ description: 'where the fault in a filter starts' })),
  end: Type.Optional(Type.Integer()),
});
export type Problem = Static<typeof Problem>;

export const Title = Type.String({ minLength: 1, maxLength: 200 });
export const Revision = text(100, 'changes with what it is of; a change that names an older one is refused with 409');
/** The query of a change. Without a revision, the change is made whatever came before it. */
export const Unchanged = strict({ revision: Type.Optional(Revision) });
