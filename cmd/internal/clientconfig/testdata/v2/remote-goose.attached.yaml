extensions:
  web:
    enabled: true
    cmd: "/opt/mcp-arcade"
    args:
    - "proxy"
    - "--name"
    - "web"
    - "--wrap"
    - "--allow-live"
    - "--url"
    - https://example.com/mcp
    - "--header-env"
    - "Authorization=TOKEN"
    - "--header-env-raw"
    - "X-Team=MCP_ARCADE_HEADER_X_TEAM"
    envs:
      MCP_ARCADE_HEADER_X_TEAM: blue, green
      MCP_ARCADE_DETACH: "eyJsYXlvdXQiOiJcbiAgICAiLCJ1cmwiOlsidXJpOiAiLCItLXVybCIsIiJdLCJyZW1vdmVkIjpbeyJhZnRlciI6ImVuYWJsZWQiLCJnYXAiOiJcbiAgICAiLCJ0ZXh0IjpbInR5cGU6IHN0cmVhbWFibGVfaHR0cCJdfSx7ImFmdGVyIjoiY21kIiwiZ2FwIjoiXG4gICAgIiwidGV4dCI6WyJlbnZzOiB7fSJdfSx7ImFmdGVyIjoiZW52X2tleXMiLCJnYXAiOiJcbiAgICAiLCJ0ZXh0IjpbImhlYWRlcnM6XG4gICAgICBBdXRob3JpemF0aW9uOiBCZWFyZXIgJHtUT0tFTn1cbiAgICAgIFgtVGVhbTogIiwiTUNQX0FSQ0FERV9IRUFERVJfWF9URUFNIiwiIl19XX0"
    type: "stdio"
    env_keys:
    - TOKEN
    timeout: 300
GOOSE_PROVIDER: ollama
