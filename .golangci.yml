version: "2"

run:
  relative-path-mode: cfg
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # they run at every launch of the proxy
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - unconvert

  exclusions:
    rules:
      # A deferred Close is for what was only read. Check the Close of what was written.
      - linters: [errcheck]
        source: ^\s*defer .*\.Close\(\)

  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming

    # The import arrows. A rule denies one folder, with all below it, to every
    # file but those that follow a "!". Anyone may import framing and its
    # sub-packages, and cmd may import anything.
    depguard:
      rules:
        recorder:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/recorder, desc: "only proxy, seat, atoms/bout, atoms/suite, score, tape and fixture/replay use recordings"}]
          files: ["!$test", "!${config-path}/{cmd,recorder,proxy,seat,atoms/bout,atoms/suite,score,tape,fixture/replay}/**"]
        wire:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/recorder/wire, desc: "only recorder/store, recorder/calls, atoms/bout, score, tape and fixture/replay read the wire"}]
          files: ["!$test", "!${config-path}/{cmd,recorder/wire,recorder/store,recorder/calls,atoms/bout,score,tape,fixture/replay}/**"]
        store:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/recorder/store, desc: "only cmd looks for recordings, and a report asks which servers are the same"}]
          files: ["!$test", "!${config-path}/{cmd,recorder/store,score/report}/**"]
        proxy:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/proxy, desc: "only atoms/bout joins the proxy to other parts"}]
          files: ["!$test", "!${config-path}/{cmd,proxy,atoms/bout}/**"]
        target:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/proxy/target, desc: "only proxy/session and atoms/bout start targets"}]
          files: ["!$test", "!${config-path}/{cmd,proxy/target,proxy/remote,proxy/session,atoms/bout}/**"]
        proxy-from-target:
          list-mode: lax
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/proxy, desc: "a target does not know what talks to it"}]
          allow: [github.com/mcp-arcade/mcp-arcade/proxy/target]
          files: ["!$test", "${config-path}/proxy/target/**"]
        seat:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/seat, desc: "only atoms/bout uses seats"}]
          files: ["!$test", "!${config-path}/{cmd,seat,atoms/bout}/**"]
        atoms:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/atoms, desc: "only seat, score and tape use the catalog"}]
          files: ["!$test", "!${config-path}/{cmd,atoms,seat,score,tape}/**"]
        bout:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/atoms/bout, desc: "only cmd plays bouts"}]
          files: ["!$test", "!${config-path}/{cmd,atoms/bout}/**"]
        score:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/score, desc: "only cmd sees verdicts"}]
          files: ["!$test", "!${config-path}/{cmd,score}/**"]
        score-from-tape: # tests included
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/score, desc: "a tape cannot carry a verdict"}]
          files: ["${config-path}/tape/**"]
        tape:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/tape, desc: "only cmd exports tapes"}]
          files: ["!$test", "!${config-path}/{cmd,tape}/**"]
        fixture:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/fixture, desc: "only cmd runs the lab server"}]
          files: ["!$test", "!${config-path}/{cmd,fixture}/**"]
        cmd:
          deny: [{pkg: github.com/mcp-arcade/mcp-arcade/cmd, desc: "the libraries do not know the command"}]
          files: ["!${config-path}/cmd/**"]
        docker: # tests included
          deny: [{pkg: github.com/docker/docker/client, desc: "only proxy/target/docker talks to an engine"}]
          files: ["!${config-path}/proxy/target/docker/**"]
        json:
          deny: [{pkg: encoding/json, desc: "use github.com/go-json-experiment/json, which rejects duplicate keys"}]
          files: ["!$test"]
