about: the Linux audit log
patterns: '(?:node=(?<host>\S{1,255}) )?type=(?<type>\S{1,60}) (?:msg=)?audit\((?<time>\d{9,10}\.\d{3}|[\d/.-]{8,10} %{CLOCK}):(?<serial>\d{1,20})\) ?: ?'
event: one-line
absent: "?"
fields:
  client: { find: ' addr=([^\s'',]+)' }
  user: { find: ' acct=(?:"([^"]*)|([a-z_][\w.-]*))' }
samples:
  - text: 'type=USER_LOGIN msg=audit(1772359200.120:41): pid=7 uid=0 msg=''op=login acct="ann" addr=192.0.2.7 res=failed'''
    gives: { time: 2026-03-01T10:00:00.120Z, type: USER_LOGIN, pid: 7, user: ann, client: 192.0.2.7, res: failed }
  - text: "type=USER_AUTH msg=audit(2026-03-01 10:00:00.120:41) : pid=7 msg='PAM: acct=ann (hostname=a, addr=192.0.2.7, res=failed)'"
    gives: { time: 2026-03-01T10:00:00.120Z, user: ann, client: 192.0.2.7 }
