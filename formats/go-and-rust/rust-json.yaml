about: the JSON of Rust's `tracing`
keys: [target, fields]
fields:
  message: fields.message
  logger: target
samples:
  - text: '{"timestamp":"2026-03-01T10:00:00.120000Z","level":"WARN","fields":{"message":"low stock"},"target":"shop::cart"}'
    gives: { level: WARN, logger: "shop::cart", message: low stock }
