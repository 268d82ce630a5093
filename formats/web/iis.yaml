about: IIS, and other W3C logs with a `#Fields` line
header: "#Fields: "
keys: sc-status
# The default columns, for lines that have lost their header.
patterns: >-
  (?<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) (?<s-ip>%{ADDRESS}(?:%\d{1,3})?) %{METHOD:cs-method} (?<cs-uri-stem>[/*]\S*) (?<cs-uri-query>\S+)
  (?<s-port>\d{1,5}) (?<cs-username>\S+) (?<c-ip>%{ADDRESS}(?:%\d{1,3})?) (?<cs(User-Agent)>\S+) (?:(?<cs(Referer)>\S+) )?(?<sc-status>\d{3})
  (?<sc-substatus>\d+) (?<sc-win32-status>\d+) (?<time-taken>\d+)$
rest: pairs
event: one-line
absent: "-"
zone: UTC
fields:
  client: c-ip
  user: cs-username
  host: s-computername
  vhost: cs-host
  method: cs-method
  path: { from: [cs-uri-stem, cs-uri], find: "^([^?]+)" }
  query: cs-uri-query
  protocol: cs-version
  status: sc-status
  bytes: sc-bytes
  referrer: cs(Referer)
  agent: cs(User-Agent)
  duration: time-taken
  # IIS writes whole milliseconds. Other servers write seconds, with a fraction.
  $milliseconds: { from: time-taken, find: '^(\d+)$' }
  $seconds: { from: time-taken, find: '^(\d+\.\d+)$', unit: s }
  duration_ms: [$milliseconds, $seconds]
samples:
  - text: |
      #Software: Microsoft Internet Information Services 10.0
      #Date: 2026-03-01 09:59:00
      #Fields: date time s-ip cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status time-taken
      2026-03-01 10:00:00 10.1.0.5 GET /pay - 192.0.2.7 curl/8.5.0 500 31
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, path: /pay, query: "", status: 500, duration_ms: 31 }
  - text: 2026-03-01 10:00:00 10.1.0.5 GET /pay a=1 443 - 192.0.2.7 curl/8.5.0 - 500 0 0 31
    gives: { client: 192.0.2.7, path: /pay, status: 500, duration_ms: 31 }
