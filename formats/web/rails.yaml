about: the requests of Rails
parts:
  TAG: (?:\[%{UUID:request_id}\] )?
patterns:
  - '%{TAG}Started %{METHOD:method} "%{TARGET}" for %{ADDRESS:client} at %{ZONED_TIME:time}'
  - match: '%{TAG}Processing by (?<controller>[\w:]{1,200})#(?<action>\w{1,100}) as '
    event: part
  - match: '%{TAG}Completed (?<status>\d{3}) [A-Za-z ''-]{0,40}in (?<duration>[\d.]{1,20})ms'
rest: pairs
fields:
  duration_ms: duration
samples:
  - text: Started GET "/orders/7?a=1" for 192.0.2.7 at 2026-03-01 11:00:00 +0100
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, route: /orders/:id }
  - text: "Completed 500 Internal Server Error in 12ms (ActiveRecord: 0.4ms)"
    gives: { status: 500, duration_ms: 12 }
