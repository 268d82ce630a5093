about: Python's Loguru
patterns: '%{ZONED_TIME:time} \| (?<level>[A-Z]{4,8}) {1,5}\| (?<logger>[\w.]{1,200}):(?<function>[\w<>]{1,100}):(?<line>\d{1,6}) - '
levels: { SUCCESS: INFO }
samples:
  - text: 2026-03-01 10:00:00.120 | WARNING  | shop.cart:price:12 - no tariff
    gives: { level: WARN, logger: shop.cart, message: no tariff }
