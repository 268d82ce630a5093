import type { Dashboard, Heading } from '../../server/shapes.ts';
import { api, useLoad } from '../api.ts';
import { Ask } from '../common/forms.tsx';
import { Empty, Failure, Field, Head, Table } from '../common/parts.tsx';
import { clock } from '../common/zone.ts';
import { go, link } from '../place.ts';

export function HeadingFields({ title, description }: Partial<Heading>) {
  return (
    <>
      <Field label="Title" name="title" required maxLength={200} defaultValue={title} />
      <Field label="Description" name="description" maxLength={2000} defaultValue={description} />
    </>
  );
}

export function DashboardsPage() {
  const { data, error } = useLoad<Dashboard[]>('dashboards');
  return (
    <div class="page">
      <Head title="Dashboards">
        <Ask
          kind="primary"
          button="New dashboard"
          title="New dashboard"
          action="Create"
          onSubmit={async (heading) => go(`dashboards/${(await api<Dashboard>('POST', 'dashboards', heading)).id}`)}
        >
          <HeadingFields />
        </Ask>
      </Head>
      <Failure error={error} />
      {data && (
        <section class="card">
          {data.length === 0 ? (
            <Empty title="No dashboards yet">
              <p>A dashboard keeps reports side by side, for you and for those whom an admin lets see it.</p>
            </Empty>
          ) : (
            <Table stacks columns={['Dashboard', '#Reports', 'Creator', 'Created']}>
              {data.map(({ id, title, description, reports, creator, created }) => (
                <tr key={id}>
                  <td>
                    <a href={link(`dashboards/${id}`)}>{title}</a>
                    <div class="faint">{description}</div>
                  </td>
                  <td class="number" data-label="Reports">
                    {reports.length}
                  </td>
                  <td class="whole" data-label="By">
                    {creator}
                  </td>
                  <td class="whole">{clock(created, 16)}</td>
                </tr>
              ))}
            </Table>
          )}
        </section>
      )}
    </div>
  );
}
