import { grokFormat } from './grok/grok-format.ts';
import { layoutFormat, regexFormat } from './layout.ts';
import type { OwnFormat, Recipe } from './line-parser.ts';

/** Makes the user's own format again, in another thread. */
export function formatFrom(recipe: Recipe): OwnFormat {
  if ('grok' in recipe) return grokFormat(recipe.grok, recipe.parts);
  return 'regex' in recipe ? regexFormat(recipe.regex) : layoutFormat(recipe.layout);
}
