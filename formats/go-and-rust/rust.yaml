about: Rust's `tracing` and `env_logger`
parts:
  TARGET_NAME: '[a-z_]\w{0,99}(?:::\w{1,99}){0,20}'
  SPANS: '(?:\w{1,100}:){0,10}\w{1,100}(?:\{[^\n]{0,1000}?\}(?::\w{1,100}(?:\{[^{}\n]{0,1000}\})?){0,10}|(?=: \w{1,100}::))'
patterns:
  - >-
    (?:(?<time>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z)| {0,3}(?<uptime>\d{1,9}\.\d{9}s)) {1,2}%{LEVEL:level} (?:(?<thread>(?: {0,30}[\w-]{1,60} )?ThreadId\(\d{1,10}\))
    )?(?:(?<spans>%{SPANS:$pairs}): )?%{TARGET_NAME:logger}: (?:(?<source>\S{1,300}\.rs:\d{1,6}): )?
  - '\[%{ISO_TIME:time} %{LEVEL:level} {1,2}%{TARGET_NAME:logger}\] '
order: 25
samples:
  - text: "2026-03-01T10:00:00.120000Z  WARN request{method=GET id=7}: shop::cart: low stock left=2"
    gives: { level: WARN, logger: "shop::cart", method: GET, id: 7, message: low stock left=2 }
  - text: "[2026-03-01T10:00:00Z ERROR shop::cart] no tariff"
    gives: { level: ERROR, logger: "shop::cart", message: no tariff }
  - text: "   0.037698708s DEBUG main:price: shop::cart: low stock"
    gives: { level: DEBUG, spans: "main:price", logger: "shop::cart", message: low stock }
