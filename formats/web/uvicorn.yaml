about: uvicorn's log, with its requests
patterns:
  - "%{LEVEL:level}: {2,8}"
  - match: '%{PEER} - "%{REQUEST}" (?<status>\d{3})(?: |$)'
    rest: pairs
samples:
  - text: 'INFO:     192.0.2.7:51234 - "GET /pay?a=1 HTTP/1.1" 500 Internal Server Error'
    gives: { level: INFO, client: 192.0.2.7, method: GET, path: /pay, status: 500 }
