about: the JSON that the stdout exporter of OpenTelemetry for Go prints
keys: [SeverityText, Body]
fields:
  level: SeverityText
  message: [Body.Value, Body]
  logger: Scope.Name
samples:
  - text: '{"Timestamp":"2026-03-01T10:00:00Z","SeverityText":"ERROR","Body":{"Type":"String","Value":"failed"},"TraceID":"ab12"}'
    gives: { level: ERROR, message: failed, trace_id: ab12 }
