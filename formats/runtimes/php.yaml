about: the error logs of PHP and PHP-FPM
patterns:
  - '\[(?<time>\d\d-\w{3}-\d{4} %{CLOCK})\] %{LEVEL:level}: (?:\[pool (?<pool>[^\]\n]{1,100})\] )?'
  - '\[(?<time>\d\d-\w{3}-\d{4} %{CLOCK} [\w/+-]{1,40})\] PHP (?<level>Fatal error|Parse error|Warning|Notice|Deprecated): {1,2}'
levels: { Fatal error: FATAL, Parse error: ERROR, Deprecated: NOTICE }
samples:
  - text: |
      [01-Mar-2026 10:00:00 UTC] PHP Fatal error:  Uncaught Shop\TariffException: none in /app/cart.php:3
      Stack trace:
      #0 {main}
    gives: { time: 2026-03-01T10:00:00.000Z, level: FATAL, exception: Shop\TariffException }
