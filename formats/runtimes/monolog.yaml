about: Monolog, as Laravel and Symfony use it
patterns: '\[%{ISO_TIME:time}\] (?<logger>[\w.-]{1,100})\.%{LEVEL:level}: '
fields:
  exception: { find: '"exception":"\[object\] \(([\w\\]+)\(' }
samples:
  - text: '[2026-03-01T10:00:00.120000+00:00] shop.ERROR: declined {"order":7} []'
    gives: { time: 2026-03-01T10:00:00.120000Z, level: ERROR, logger: shop }
