about: what AWS Lambda's runtimes print
patterns:
  - '%{ISO_TIME:time}\t%{UUID:request_id}\t%{LEVEL:level}\t'
  - '\[%{LEVEL:level}\]\t%{ISO_TIME:time}\t%{UUID:request_id}\t'
  - match: '(?:START|END|REPORT) RequestId: %{UUID:request_id}(?:\sDuration: (?<duration_ms>[\d.]{1,20}) ms)?'
    rest: pairs
samples:
  - text: "2026-03-01T10:00:00.120Z\t0f3c2a10-0000-4000-8000-000000000001\tERROR\tfailed"
    gives: { level: ERROR, request_id: 0f3c2a10-0000-4000-8000-000000000001, message: failed }
