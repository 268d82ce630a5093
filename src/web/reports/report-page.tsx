import { useState } from 'preact/hooks';
import type { Dashboard, FieldSummary, ReportSpec } from '../../server/shapes.ts';
import { api, sourcePath, useLoad, withParams } from '../api.ts';
import { sentence } from '../common/format.ts';
import { Ask, type Values } from '../common/forms.tsx';
import { Button, Check, Copyable, Empty, Failure, Field, type Options, Select, Tabs } from '../common/parts.tsx';
import { amend, go, type Place } from '../place.ts';
import { type ExplorerProps, NothingFound, ScopeBar, SearchFailure, scopeOf } from '../search/scope-bar.tsx';
import { Figure, lacksField, titleOf, useAnswer, WINDOWS } from './report.tsx';

const MEASURES = ['count', 'sum', 'min', 'max', 'mean', 'p50', 'p90', 'p95', 'p99', 'p99.9'];
const CHARTS: [ReportSpec['chart'], string][] = [
  ['bar', 'Bars'],
  ['line', 'Lines'],
  ['pie', 'Pie'],
  ['scatter', 'Scatter'],
  ['table', 'Table'],
];
const ORIGINS: Options = [
  ['', 'Events'],
  ['true', 'Spark results'],
];

function specOf(params: Place['params'], source: string): ReportSpec {
  const { measure = 'count', by, top = '10', since = '15m' } = params;
  const hours = ((params.until ? Date.parse(params.until) : Date.now()) - Date.parse(since)) / 3_600_000;
  const usual = /^\d+[mh]$/.test(since) || hours <= 6 ? '1m' : since === '1d' || hours <= 96 ? '1h' : '1d';
  const { window = by && params.chart === 'pie' ? 'none' : usual } = params;
  const spec = {
    source,
    ...scopeOf(params),
    tz: undefined,
    measure,
    of: measure === 'count' ? undefined : params.of,
    by,
    top: by ? Number(top) : undefined,
    window: window === 'none' || params.stored ? undefined : window,
    stored: params.stored ? true : undefined,
    chart: CHARTS.find(([kind]) => kind === params.chart)?.[0] ?? 'bar',
    wide: params.wide ? true : undefined,
  };
  return { ...spec, title: params.title ?? titleOf(spec) };
}

function SaveFields({ spec, params }: { spec: ReportSpec; params: Place['params'] }) {
  const { data, error } = useLoad<Dashboard[]>('dashboards');
  const [chosen, setChosen] = useState(params.dashboard);
  const editable = data?.filter(({ right }) => right === 'edit') ?? [];
  const dashboard = chosen ?? editable[0]?.id ?? '';
  return (
    <>
      <Field label="Report title" name="title" required maxLength={200} defaultValue={spec.title} />
      <Failure error={error} />
      <input type="hidden" name="dashboard" value={dashboard} />
      {data && !params.report && (
        <Select
          titled
          label="Dashboard"
          options={[...editable.map(({ id, title }) => [id, title] as const), ['', 'A new dashboard…']]}
          value={dashboard}
          onChange={setChosen}
        />
      )}
      {params.report && <Check name="copy">Save as a further report, and leave the other as it is</Check>}
      {data && !dashboard && <Field label="Dashboard title" name="heading" required maxLength={200} />}
    </>
  );
}

function FieldPicker({ label, name, value, names }: { label: string; name: string; value?: string; names: string[] }) {
  return (
    <>
      <Field
        key={value}
        label={label}
        list={`${name}-names`}
        placeholder="a field"
        defaultValue={value}
        onChange={({ currentTarget }) => amend({ [name]: currentTarget.value.trim() })}
      />
      <datalist id={`${name}-names`}>
        {names.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

export function ReportPage(props: ExplorerProps) {
  const { params, source, known } = props;
  const spec = specOf(params, source);
  const [round, setRound] = useState(0);
  const answer = useAnswer(spec, round);
  const summary = useLoad<FieldSummary>(sourcePath(source, '/fields')).data;
  const fields = summary?.fields ?? [];
  const pick = (name: string, label: string, options: Options, value: string) => (
    <Select titled label={label} options={options} value={value} onChange={(next) => amend({ [name]: next })} />
  );
  const save = async ({ title, dashboard = '', heading, copy }: Values) => {
    const { report: id, revision } = params;
    const report = { ...spec, title };
    const path = `dashboards/${encodeURIComponent(dashboard)}/reports`;
    const saved = await (!dashboard
      ? api<Dashboard>('POST', 'dashboards', { title: heading, reports: [report] })
      : id && !copy
        ? api<Dashboard>('PUT', withParams(`${path}/${encodeURIComponent(id)}`, { revision }), report)
        : api<Dashboard>('POST', path, report));
    go(`dashboards/${saved.id}`);
  };

  return (
    <>
      <ScopeBar {...props} fields={summary} error={answer.error} onAgain={() => setRound(round + 1)} />
      <section class="card report">
        <div class="controls">
          {known.storedWindows && pick('stored', 'From', ORIGINS, params.stored ?? '')}
          {pick(
            'measure',
            'Measure',
            MEASURES.map((name) => [name, name]),
            spec.measure!,
          )}
          {spec.measure !== 'count' && (
            <FieldPicker
              label="Of"
              name="of"
              value={spec.of}
              names={fields.flatMap((each) => (each.numeric ? each.name : []))}
            />
          )}
          <FieldPicker label="Group by" name="by" value={spec.by} names={fields.map(({ name }) => name)} />
          {spec.by &&
            pick(
              'top',
              'Top',
              ['3', '5', '10', '20', '50', '100'].map((n) => [n, n]),
              `${spec.top}`,
            )}
          {!spec.stored && pick('window', 'Per', [['none', 'whole range'], ...WINDOWS], spec.window ?? 'none')}
          <span class="apart" />
          <Tabs options={CHARTS} value={spec.chart} onChange={(chart) => amend({ chart })} />
          <Ask
            kind="primary"
            button={params.report ? 'Save changes' : 'Add to a dashboard'}
            title="Save the report"
            action="Save"
            onSubmit={save}
          >
            <SaveFields spec={spec} params={params} />
          </Ask>
        </div>
        <div class="toolbar">
          <h2>{sentence(spec.title)}</h2>
          {answer.busy && (
            <Button kind="quiet waiting" onClick={answer.cancel}>
              Cancel
            </Button>
          )}
        </div>
        <div class="figure" aria-busy={answer.busy}>
          <SearchFailure error={answer.error} />
          {lacksField(spec) && <Empty title="Choose the field to measure" />}
          {answer.data && (
            <Figure spec={spec} figures={answer.data}>
              <NothingFound scope={spec} />
            </Figure>
          )}
        </div>
        <Copyable prompt text={answer.data?.command} />
      </section>
    </>
  );
}
