import { render } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { Session, Sources, User } from '../server/shapes.ts';
import { AccountPage } from './accounts/account.tsx';
import { Login } from './accounts/login.tsx';
import { UsersPage } from './accounts/users.tsx';
import { AlertPage } from './alerts/alert.tsx';
import { AlertsPage } from './alerts/alerts.tsx';
import { type ApiError, api, LOGGED_OUT, useLoad } from './api.ts';
import { sentence } from './common/format.ts';
import { Button, Empty, Failure, Select } from './common/parts.tsx';
import { say, Toast } from './common/toast.tsx';
import { adoptZone, rememberZone, zoneName, zoneNames } from './common/zone.ts';
import { DashboardPage } from './dashboards/dashboard.tsx';
import { DashboardsPage } from './dashboards/dashboards.tsx';
import { amend, link, type Place, settle, usePlace } from './place.ts';
import { ReportPage } from './reports/report-page.tsx';
import { SearchPage } from './search/search.tsx';
import { SourcesPage } from './sources/sources.tsx';

/** The pages that ask about one source. */
function Explorer({ place: { page, params }, user }: { place: Place; user: User }) {
  const { data, error } = useLoad<Sources>('sources');
  const [first] = data?.sources ?? [];
  // A URL that is shared must show a colleague the same source in the same zone.
  useEffect(() => {
    if (first && !(params.source && params.tz)) settle({ source: params.source ?? first.name, tz: zoneName() });
  }, [first, params]);
  if (!data) return <Failure error={error} />;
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

interface PageProps {
  place: Place;
  user: User;
  /** The user's own rights may have changed. */
  onSession(): void;
}

function Page({ place, user, onSession }: PageProps) {
  const { page, id, params } = place;
  if (page === 'search' || page === 'reports') return <Explorer place={place} user={user} />;
  if (page === 'dashboards')
    return id ? <DashboardPage key={id} id={id} user={user} params={params} /> : <DashboardsPage />;
  if (page === 'alerts') return id ? <AlertPage key={id} id={id} user={user} /> : <AlertsPage />;
  if (page === 'sources') return <SourcesPage user={user} adding={params.add !== undefined} />;
  if (page === 'users' && user.admin) return <UsersPage me={user} onSession={onSession} />;
  if (page === 'setup')
    return (
      <Empty title="This set-up link has been used">
        <a href={link('search')}>Go to the search</a>
      </Empty>
    );
  if (page === 'account') return <AccountPage user={user} />;
  return (
    <Empty title={page === 'users' ? 'Only an admin may see the users' : 'There is no such page'}>
      <a href={link('search')}>Go to the search</a>
    </Empty>
  );
}

function Navigation({ place, user, onSession }: PageProps) {
  const { source, q, since, until } = place.params;
  const pages = ['search', 'reports', 'dashboards', 'alerts', 'sources', ...(user.admin ? ['users'] : [])];
  const current = (page: string) => (page === place.page ? 'page' : undefined);
  const zones = useMemo(() => zoneNames().map((name) => [name, name] as const), []);
  const logOut = () =>
    api('DELETE', 'session').then(onSession, (error: ApiError) => (error.status === 401 ? onSession() : say(error)));
  return (
    <nav>
      <Button
        kind="skip"
        onClick={() =>
          (document.querySelector<HTMLElement>('.scroll [tabindex="0"]') ?? document.querySelector('main'))?.focus()
        }
      >
        Skip to the content
      </Button>
      <img src="icon.svg" alt="logkit" width="20" height="20" />
      {pages.map((page, at) => (
        <a key={page} href={link(page, at < 2 ? { source, q, since, until } : {})} aria-current={current(page)}>
          {sentence(page)}
        </a>
      ))}
      <Select
        label="Zone of the page"
        options={zones}
        value={zoneName()}
        onChange={(tz) => {
          rememberZone(tz);
          amend({ tz });
        }}
      />
      <a href={link('account')} aria-current={current('account')} title="Your account">
        {user.name}
      </a>
      <Button kind="quiet" onClick={logOut}>
        Log out
      </Button>
    </nav>
  );
}

function App() {
  const place = usePlace();
  const session = useLoad<Session>('session');
  adoptZone(place.params.tz);
  useEffect(() => addEventListener(LOGGED_OUT, session.reload), []);
  useEffect(() => {
    document.title = `${sentence(place.page)} · logkit`;
  }, [place.page]);

  if (!session.data) return <Failure error={session.error} />;
  const { user, needsSetup } = session.data;
  if (!user) return <Login needsSetup={needsSetup} token={place.params.token} onDone={session.reload} />;
  const props = { place, user, onSession: session.reload };
  return (
    <>
      <Navigation {...props} />
      <main tabIndex={-1}>
        <Page key={zoneName()} {...props} />
      </main>
      <Toast />
    </>
  );
}

render(<App />, document.body);
