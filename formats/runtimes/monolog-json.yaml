about: Monolog's JSON
keys: level_name
fields:
  level: level_name
  logger: channel
samples:
  - text: '{"message":"declined","level":400,"level_name":"ERROR","channel":"shop","datetime":"2026-03-01T10:00:00+00:00"}'
    gives: { level: ERROR, logger: shop }
