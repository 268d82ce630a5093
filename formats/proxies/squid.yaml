about: Squid's access log and cache log
patterns:
  - >-
    (?<time>\d{9,10}\.\d{3}) {1,7}(?<duration>\d{1,12}) (?<client>\S{1,255}) (?<result>\w{1,60})/(?<status>\d{3}) (?<bytes>\d+)
    (?<method>\S{1,20}) (?:(?<vhost>[\w.-]{1,255}:\d{1,5})|%{PROXY_TARGET}) (?<user>\S{1,255})
    (?<hierarchy>\w{1,60})/(?<upstream>\S{1,255}) (?<content_type>\S{1,255})
  - match: '%{SLASHED_TIME:time}(?: (?<program>[a-z]{1,10}\d{0,4}))?\| (?:%{LEVEL:level}: )?'
    rest: message
    event: lines
rest: pairs
event: one-line
absent: "-"
fields:
  duration_ms: duration
samples:
  - text: 1772359200.120    252 192.0.2.7 TCP_MISS/503 4120 GET http://shop.example/pay? - HIER_DIRECT/10.1.0.5 text/html
    gives:
      time: 2026-03-01T10:00:00.120Z
      client: 192.0.2.7
      status: 503
      bytes: 4120
      vhost: shop.example
      path: /pay
      duration_ms: 252
  - text: "2026/03/01 10:00:00 kid1| WARNING: no DNS"
    gives: { level: WARN, message: no DNS }
