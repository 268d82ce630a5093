about: the output of `kubectl logs --prefix`
patterns: '\[pod/(?<pod>[\w.-]{1,253})/(?<container>[\w.-]{1,63})\](?: |$)'
event: prefix
order: 10
samples:
  - text: '[pod/shop-7d9f/web] {"level":"warn","msg":"low stock"}'
    gives: { pod: shop-7d9f, container: web, level: WARN, message: low stock }
