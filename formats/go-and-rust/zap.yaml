about: zap's console log
patterns: >-
  (?<time>%{ISO_TIME}|%{SLASHED_TIME}|\d\.\d{1,20}e\+09|\d{10}\.\d{1,9})\t(?<level>%{LEVEL}|%{SMALL_LEVEL})\t(?:(?<logger>[^\s:]{1,200})\t(?!\{))?(?:(?<source>\S{1,300}\.go:\d{1,6})\t)?
samples:
  - text: "1.7723592005e+09\tERROR\tcarts\tsync/run.go:12\tcannot sync\t{\"cart\": 7}"
    gives: { time: 2026-03-01T10:00:00.500Z, level: ERROR, logger: carts, source: "sync/run.go:12", cart: 7 }
  - text: "2026-03-01T10:00:00.120Z\terror\tsync/run.go:12\tcannot sync\t{\"cart\": 7}\nshop/sync.Run\n\t/src/sync/run.go:12"
    gives: { level: ERROR, cart: 7 }
