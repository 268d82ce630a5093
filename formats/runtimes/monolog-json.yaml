about: Monolog's JSON
keys: level_name
fields:
  level: level_name
  logger: channel
  request_id: [context.request_id, extra.request_id]
  root_cause: [context.exception.previous.previous.class, context.exception.previous.class]
samples:
  - text: '{"message":"declined","level":400,"level_name":"ERROR","channel":"shop","datetime":"2026-03-01T10:00:00+00:00"}'
    gives: { level: ERROR, logger: shop }
