about: zap's JSON with the short keys of its development setting
keys: [L, T, M]
fields:
  time: T
  level: L
  message: M
  logger: N
  source: C
samples:
  - text: '{"L":"WARN","T":"2026-03-01T10:00:00.120Z","N":"carts","M":"low stock"}'
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, logger: carts, message: low stock }
