about: common, combined and virtual-host access logs, as of Apache, nginx, Tomcat and gunicorn
parts:
  # A whole number with more bare values after it is seldom a duration.
  TAIL: >-
    (?: "%{IN_QUOTES:referrer}"?(?: "%{IN_QUOTES:agent}"?)?)?(?: "%{IN_QUOTES:forwarded}")?(?:
    (?<duration>\d{1,20}\.\d{1,9}(?!\S)|\d{1,20}(?= ?$| [\w.-]{1,40}=)))?
  ANSWER: '"%{REQUEST}"(?: (?<status>\d{3}|-)(?= (?:\d|-)))?(?: (?<bytes>\d+|-))?%{TAIL}'
  CLIENT: (?<client>[^\s,"[]{1,255})
  VHOST: (?![\d.]{1,15} |[\da-f]{0,4}:[\da-f]{0,4}:)(?<vhost>[^\s,"[]{1,255})
patterns:
  - order: 20
    # Looking at the end first spares a slow failure on lines that have more fields.
    match: '(?=[^]*$(?<="| \d+| -))%{COMMON_ACCESS}(?: "%{IN_QUOTES:referrer}" "%{IN_QUOTES:agent}"(?: "%{IN_QUOTES:forwarded}")?)?$'
  - '(?:%{ISO_TIME} )?%{CLIENT} - (?<user>[^\s[-][^[\n]{0,100}|-) \[%{ACCESS_TIME:time}\] %{ANSWER}'
  - '(?:%{ISO_TIME} )?%{VHOST} %{CLIENT} [^\s[]{1,255} (?<user>[^\s[]{1,255}) \[%{ACCESS_TIME:time}\] %{ANSWER}'
  - '\[%{ACCESS_TIME:time}\] (?:%{CLIENT}(?: [^"\n]{0,200})? )?%{ANSWER}'
  - >-
    (?:%{ISO_TIME} )?[\s"]{0,3}%{CLIENT}(?:(?:[,"][^[\n]{0,1000}| [^[\n]{1,1000}) (?<user>[^\s[]{1,255})|[^[\n]{0,1000})
    {1,3}\[%{ACCESS_TIME:time}\] [^"\n]{0,200}%{ANSWER}
# Almost anything may stand before the time, another format's header too.
order: 90
rest: pairs
event: one-line
absent: "-"
samples:
  - text: 192.0.2.1 - bob [01/Jan/2026:11:00:00 +0100] "GET /orders/41?b=1 HTTP/1.1" 404 12 "http://x/" "curl" 0.120 rt=4
    gives:
      time: 2026-01-01T10:00:00.000Z
      client: 192.0.2.1
      user: bob
      method: GET
      path: /orders/41
      route: /orders/:id
      query: b=1
      status: 404
      bytes: 12
      duration: 0.120
      rt: 4
  - text: shop.example:443 ::1 - - [01/Jan/2026:10:00:00 +0000] "-" 408 -
    gives: { vhost: "shop.example:443", client: "::1", status: 408, bytes: "" }
  - text: 192.0.2.1 - Ann Lee [01/Jan/2026:10:00:00 +0000] "GET /a b HTTP/1.1" 400 9 "-" "curl"
    gives: { client: 192.0.2.1, user: Ann Lee, protocol: HTTP/1.1, vhost: "" }
  - text: 192.0.2.1, 10.0.0.1 - ann [01/Jan/2026:10:00:00 +0000] "\x16\x03" 400 9 "-" "-" 389 4 x
    gives: { client: 192.0.2.1, user: ann, request: \x16\x03, duration: "" }
  - text: '[01/Jan/2026:10:00:00 +0000] 192.0.2.1 TLSv1.3 TLS_AES_128_GCM_SHA256 "GET /a HTTP/1.1" 1375'
    gives: { client: 192.0.2.1, bytes: 1375, status: "" }
