about: the access log of an AWS network load balancer
patterns: >-
  tls \d\.\d %{ISO_TIME:time} (?<balancer>\S{1,200}) \S{1,100} %{PEER} (?<upstream>\S{1,60}) (?<duration>\d+) (?<handshake_ms>\d+|-)
  (?<request_bytes>\d+) (?<bytes>\d+)
rest: pairs
event: one-line
absent: "-"
zone: UTC
fields:
  duration_ms: duration
samples:
  - text: tls 2.0 2026-03-01T10:00:00 net/shop/01 g3d4 192.0.2.7:51341 10.1.0.5:443 5 2 98 246 - arn - ECDHE tlsv12 - shop
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, bytes: 246, duration_ms: 5 }
