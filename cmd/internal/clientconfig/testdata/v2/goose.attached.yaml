GOOSE_PROVIDER: ollama
extensions:
  developer:
    enabled: true
    type: builtin
  tall:
    args:
    - "proxy"
    - "--name"
    - "tall"
    - "--allow-live"
    - "--"
    - npx
    - -y # never ask
    - server@1
    cmd: "/opt/mcp-arcade"
    enabled: true
    envs: {}
    type: stdio
  wide: {name: "café", cmd: "/opt/mcp-arcade", args: ["proxy", "--name", "wide", "--allow-live", "--", 'it''s', a, "b"], type: stdio}
  empty:
    cmd: "/opt/mcp-arcade"
    args: ["proxy", "--name", "empty", "--allow-live", "--", "server"]
  bare:
    cmd: "/opt/mcp-arcade" # mine
    args: [ "proxy", "--name", "bare", "--allow-live", "--", /srv/server ]
    enabled: false
  web:
    type: streamable_http
    uri: https://example.com/mcp
