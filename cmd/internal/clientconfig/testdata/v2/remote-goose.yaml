extensions:
  web:
    enabled: true
    type: streamable_http
    uri: https://example.com/mcp
    envs: {}
    env_keys:
    - TOKEN
    headers:
      Authorization: Bearer ${TOKEN}
      X-Team: blue, green
    timeout: 300
GOOSE_PROVIDER: ollama
