about: the two lines that `java.util.logging` writes by default
patterns:
  match: '(?<time>\w{3} \d\d?, \d{4} \d\d?:\d\d:\d\d\s[AP]M) %{JAVACLASS:logger}(?: (?<function>[\w$<>]{1,100}))?(?:\n%{LEVEL:level}: |$)'
  joins: "%{LEVEL}: "
samples:
  - text: "Mar 01, 2026 10:00:00 PM org.shop.Cart price\nSEVERE: no tariff"
    gives: { time: 2026-03-01T22:00:00.000Z, level: SEVERE, logger: org.shop.Cart, message: no tariff }
