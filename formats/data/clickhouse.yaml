about: ClickHouse's server log
patterns: '(?<time>\d{4}\.\d\d\.\d\d %{CLOCK}) \[ (?<thread>\d{1,20}) \] \{(?<query_id>[^}\n]{0,200})\} <(?<level>[A-Za-z]{4,11})> (?:(?<logger>[^:\n]{1,200}): )?'
samples:
  - text: "2026.03.01 10:00:00.120000 [ 47 ] {0f3c} <Error> executeQuery: no such table"
    gives:
      { time: 2026-03-01T10:00:00.120000Z, level: ERROR, query_id: 0f3c, logger: executeQuery, message: no such table }
