about: the access log of an AWS classic load balancer
patterns: >-
  %{ISO_TIME:time} (?<balancer>[\w-]{1,200}) %{PEER} (?<upstream>\S{1,60}) (?<request_time>[\d.-]{1,20}) (?<duration>[\d.-]{1,20})
  (?<response_time>[\d.-]{1,20}) (?<status>\d{3}|-) (?<upstream_status>\d{1,3}|-) (?<request_bytes>\d+) (?<bytes>\d+)
  "(?:- - - ?|%{PROXY_REQUEST})"(?: "%{IN_QUOTES:agent}")?
rest: pairs
event: one-line
absent: ["-", "-1"]
fields:
  duration_ms: { from: duration, unit: s }
samples:
  - text: 2026-03-01T10:00:00.120000Z shop 192.0.2.7:2817 10.1.0.5:80 0.000073 0.001048 0.000057 200 200 0 29 "GET http://shop.example:80/ HTTP/1.1" "curl" - -
    gives: { client: 192.0.2.7, path: /, status: 200, bytes: 29, duration_ms: 1.048 }
