about: the requests of pino-http and Fastify
keys: responseTime
fields:
  client: req.remoteAddress
  method: req.method
  path: { from: req.url, find: "^([^?]+)" }
  status: res.statusCode
  duration_ms: responseTime
samples:
  - text: '{"level":30,"time":1772359200120,"req":{"id":"r1","method":"GET","url":"/pay?a=1"},"res":{"statusCode":200},"responseTime":12,"msg":"request completed"}'
    gives: { level: INFO, path: /pay, status: 200, duration_ms: 12, request_id: r1 }
