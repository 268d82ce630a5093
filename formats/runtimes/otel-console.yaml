about: the JSON that the console exporter of OpenTelemetry for Python prints
keys: [severity_text, body]
fields:
  level: severity_text
  message: body
samples:
  - text: '{"body":"low stock","severity_number":13,"severity_text":"WARN","timestamp":"2026-03-01T10:00:00.120000Z"}'
    gives: { time: 2026-03-01T10:00:00.120000Z, level: WARN, message: low stock }
