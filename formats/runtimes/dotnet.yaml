about: .NET's console log
patterns: >-
  (?:\[?(?<time>%{ZONED_TIME}|%{CLOCK})\]? ?)?(?<level>(?:trce|dbug|info|warn|fail|crit): )(?<logger>[^\s[]{1,300})\[(?<event_id>-?\d{1,10})\](?:\n
  {6}=> (?<scope>[^\n]{0,4000}))?\s{0,8}
levels: { "trce: ": TRACE, "dbug: ": DEBUG, "info: ": INFO, "warn: ": WARN, "fail: ": ERROR, "crit: ": CRITICAL }
fields:
  trace_id: { from: scope, find: 'TraceId:(\w+)', type: text }
  request_id: { from: scope, find: 'RequestId:([\w:]+)' }
samples:
  - text: |
      fail: Shop.Api.Cart[0]
            Could not price the cart
            System.InvalidOperationException: no tariff
             ---> System.IO.IOException: share offline
               at Shop.Tariff.Load() in /src/Tariff.cs:line 12
    gives:
      level: ERROR
      logger: Shop.Api.Cart
      exception: System.InvalidOperationException
      root_cause: System.IO.IOException
