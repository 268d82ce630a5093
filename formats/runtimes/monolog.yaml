about: Monolog, as Laravel and Symfony use it
patterns: '\[%{ISO_TIME:time}\] (?!%{LEVEL} )(?<logger>[\w. -]{1,100})\.%{LEVEL:level}: '
fields:
  # A namespace is left out, since the line has it in JSON's spelling.
  exception: { find: '"exception":"\[object\] \((?:\w{1,100}\\\\){0,20}(\w+)\(' }
  root_cause: { find: '^[^]*\[object\] \((?:\w{1,100}\\\\){0,20}(\w+)\(' }
  request_id: { find: '"request_id":"([^"]+)' }
samples:
  - text: '[2026-03-01T10:00:00.120000+00:00] shop.ERROR: declined {"order":7} []'
    gives: { time: 2026-03-01T10:00:00.120000Z, level: ERROR, logger: shop }
  - text: '[2026-03-01 10:00:00] shop.CRITICAL: no {"exception":"[object] (Shop\\NoTariff(code: 0): x at a.php:1)\n[previous exception] [object] (PDOException(code: 0): y at a.php:1)"} []'
    gives: { level: CRITICAL, exception: NoTariff, root_cause: PDOException }
