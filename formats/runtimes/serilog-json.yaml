about: Serilog's compact JSON
keys: ["@mt", "@t"]
fields:
  message: ["@m", "@mt"]
  logger: SourceContext
  method: RequestMethod
  path: RequestPath
  status: StatusCode
samples:
  - text: '{"@t":"2026-03-01T10:00:00.120Z","@mt":"Low stock of {Item}","@l":"Warning","SourceContext":"Shop.Cart"}'
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, logger: Shop.Cart, message: "Low stock of {Item}" }
