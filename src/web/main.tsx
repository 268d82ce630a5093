import { render } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Session, Sources, User } from '../server/shapes.ts';
import { AccountPage } from './accounts/account.tsx';
import { Login } from './accounts/login.tsx';
import { UsersPage } from './accounts/users.tsx';
import { api, LOGGED_OUT, useAction, useLoad } from './api.ts';
import { sentence } from './common/format.ts';
import { Button, Empty, Failure } from './common/parts.tsx';
import { DashboardPage } from './dashboards/dashboard.tsx';
import { DashboardsPage } from './dashboards/dashboards.tsx';
import { link, type Place, usePlace } from './place.ts';
import { ReportPage } from './reports/report-page.tsx';
import { SearchPage } from './search/search.tsx';
import { SourcesPage } from './sources/sources.tsx';

/** The pages that ask about one source. */
function Explorer({ place: { page, params }, user }: { place: Place; user: User }) {
  const { data, error } = useLoad<Sources>('sources');
  if (!data) return <Failure error={error} />;
  const [first] = data.sources;
  if (!first) {
    return (
      <Empty title="No sources yet">
        {user.admin ? (
          <a class="button primary" href={link('sources', { add: true })}>
            Add a source
          </a>
        ) : (
          <p>Ask an admin to let you see one.</p>
        )}
      </Empty>
    );
  }
  const Page = page === 'search' ? SearchPage : ReportPage;
  return <Page params={params} source={params.source ?? first.name} known={data} />;
}

function Page({ place, user }: { place: Place; user: User }) {
  const { page, id, params } = place;
  if (page === 'search' || page === 'reports') return <Explorer place={place} user={user} />;
  if (page === 'dashboards')
    return id ? <DashboardPage key={id} id={id} user={user} params={params} /> : <DashboardsPage />;
  if (page === 'sources') return <SourcesPage user={user} adding={params.add !== undefined} />;
  if (page === 'users') return <UsersPage />;
  if (page === 'account') return <AccountPage user={user} />;
  return (
    <Empty title="There is no such page">
      <a href={link('search')}>Go to the search</a>
    </Empty>
  );
}

function App() {
  const place = usePlace();
  const session = useLoad<Session>('session');
  const { run, error } = useAction();
  useEffect(() => addEventListener(LOGGED_OUT, session.reload), []);
  useEffect(() => {
    document.title = `${sentence(place.page)} · logkit`;
  }, [place.page]);

  if (!session.data) return <Failure error={session.error} />;
  const { user, needsSetup } = session.data;
  if (!user) return <Login needsSetup={needsSetup} token={place.params.token} onDone={session.reload} />;
  const { source, q, since, until } = place.params;
  const pages = ['search', 'reports', 'dashboards', 'sources', ...(user.admin ? ['users'] : [])];
  const current = (page: string) => (page === place.page ? 'page' : undefined);
  return (
    <>
      <nav>
        <img src="icon.svg" alt="logkit" width="20" height="20" />
        {pages.map((page, at) => (
          <a key={page} href={link(page, at < 2 ? { source, q, since, until } : {})} aria-current={current(page)}>
            {sentence(page)}
          </a>
        ))}
        <a class="apart" href={link('account')} aria-current={current('account')} title="Your account">
          {user.name}
        </a>
        <Button kind="quiet" onClick={() => run(() => api('DELETE', 'session').then(session.reload))}>
          Log out
        </Button>
      </nav>
      <main>
        <Failure error={error} />
        <Page place={place} user={user} />
      </main>
    </>
  );
}

render(<App />, document.body);
