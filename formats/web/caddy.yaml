about: Caddy's requests and their errors, in JSON
keys: [request, ts, request.uri]
fields:
  $address: { from: request.remote_addr, find: '^\[?(.+?)\]?:\d+$' }
  client: [request.client_ip, request.remote_ip, $address]
  vhost: request.host
  method: request.method
  path: { from: request.uri, find: "^([^?]+)" }
  query: { from: request.uri, find: '\?(.+)' }
  protocol: request.proto
  bytes: size
  agent: { from: request.headers.User-Agent, find: '"([^"]*)' }
  duration_ms: { from: duration, unit: s }
samples:
  - text: '{"level":"info","ts":1772359200.12,"logger":"http.log.access","msg":"handled request","request":{"remote_ip":"192.0.2.7","proto":"HTTP/1.1","method":"GET","host":"shop","uri":"/pay?a=1","headers":{"User-Agent":["curl"]}},"duration":0.0125,"size":59,"status":200,"resp_headers":{}}'
    gives:
      time: 2026-03-01T10:00:00.120Z
      client: 192.0.2.7
      path: /pay
      status: 200
      bytes: 59
      agent: curl
      duration_ms: 12.5
