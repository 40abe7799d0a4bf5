GOOSE_PROVIDER: ollama
extensions:
  developer:
    enabled: true
    type: builtin
  tall:
    args:
    - -y # never ask
    - server@1
    cmd: npx
    enabled: true
    envs: {}
    type: stdio
  wide: {name: "café", cmd: 'it''s', args: [a, "b"], type: stdio}
  empty:
    cmd: "server"
    args: []
  bare:
    cmd: /srv/server # mine
    enabled: false
  web:
    type: streamable_http
    uri: https://example.com/mcp
