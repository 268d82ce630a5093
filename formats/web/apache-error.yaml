about: Apache's error log
patterns: >-
  \[(?<time>\w{3} \w{3} [ \d]\d [\d:.]{8,15} \d{4})\] \[(?:(?<module>[\w-]{0,50}):)?(?<level>[a-z]{4,6})\d?\]
  (?:\[pid %{PID:pid}(?::tid (?<thread>\d{1,20}))?\] )?(?:\[(?:client|remote) (?<$client>[^\]\n]{1,100})\] )?
fields:
  client: { from: $client, find: '^([^:]+):\d+$|^(.+)$' }
samples:
  - text: "[Thu Jan 01 10:00:00.000123 2026] [core:warn] [pid 7:tid 8] [client 192.0.2.1:99] slow"
    gives: { time: 2026-01-01T10:00:00.000123Z, level: WARN, module: core, client: 192.0.2.1, message: slow }
