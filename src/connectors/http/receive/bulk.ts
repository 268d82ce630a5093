// `POST /_bulk`: what shippers send to Elasticsearch.
import { Batch } from '../../../records/batch.ts';
import { Draft } from '../../../records/draft.ts';
import { isObject, linesOf, parsed, textOf } from './body.ts';
import { type Endpoint, jsonReply, Refusal } from './exchange.ts';

const ACTIONS = ['index', 'create', 'update', 'delete'];

/** Shippers ask for the version first, to choose the form of their requests. */
export const GREETING = jsonReply({ name: 'logkit', version: { number: '8.0.0' }, status: 'green' });

/** A document becomes a record, with the `index` that it was meant for. Its `_id` serves as its `@id`. */
export const bulk: Endpoint = (request) => {
  const lines = linesOf(textOf(request)).filter((line) => line.trim() !== '');
  const inPath = /^\/([^/]+)\/(?:[^/]+\/)?_bulk$/.exec(request.path)?.[1];
  const records: string[] = [];
  const items: object[] = [];
  for (let at = 0; at < lines.length; at++) {
    const action = parsed(lines[at]!);
    const [verb = '', about] = (isObject(action) && Object.entries(action)[0]) || [];
    if (!ACTIONS.includes(verb) || !isObject(about) || (verb !== 'delete' && at + 1 === lines.length))
      throw new Refusal(400, `line ${at + 1} is not an action such as {"create":{}} with a document after it`);
    const { _index = inPath, _id } = about;
    const document = verb === 'delete' ? '' : lines[++at]!.trim();
    const problem =
      verb === 'update' || verb === 'delete'
        ? 'a log can only be added to'
        : !isObject(parsed(document)) && 'the document is not a JSON object';
    if (problem) {
      request.report.warnOnce(`refused a document from ${request.peer}: ${problem}`);
      items.push({ [verb]: { status: 400, error: { type: 'illegal_argument_exception', reason: problem } } });
      continue;
    }
    const draft = Draft.of(document);
    if (typeof _index === 'string') draft.offer('index', JSON.stringify(_index));
    if (typeof _id === 'string' && draft.get('@id') === undefined) draft.replace('@id', JSON.stringify(_id));
    records.push(draft.toString());
    items.push({ [verb]: { status: 201, result: 'created' } });
  }
  return { batch: Batch.of(records), reply: jsonReply({ took: 0, errors: records.length < items.length, items }) };
};
