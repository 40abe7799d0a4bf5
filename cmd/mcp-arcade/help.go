package main

import (
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
)

func help(command *ff.Command) string { return cmdline.Help(command, helpGroups(command.Name)...) }

// helpGroups orders a long list of commands or flags. A short one has no groups.
func helpGroups(command string) []cmdline.Group {
	if command == "mcp-arcade" {
		return []cmdline.Group{
			{Heading: "Commands to see what your agent does", Names: "attach status log ui approve watch recordings login logout detach proxy"},
			{Heading: "Commands to check a server", Names: "lock replay bout"},
			{Heading: "Commands to measure an agent, after bout --suite", Names: "report dataset atoms"},
			{Heading: "Commands for one session", Names: "score receipt tape"},
			{Heading: "Commands for setting up", Names: "completion fixture docker"},
		}
	}
	common, long := map[string]string{
		"attach": "--allow-live --client --config --server --dry-run --remote --locked --wrap",
		"bout":   "--target --cmd --url --allow-live --task --args --agent --wrap --check --output",
		"lock":   "--allow-live --check --url",
		"log":    "--errors --follow --since --server --tool --grep --json",
		"proxy":  "--allow-live --url --name --locked --wrap",
		"replay": "--check --allow-live --url --listen --ignore --match",
	}[command]
	if !long {
		return nil
	}
	return append([]cmdline.Group{{Heading: "Common flags", Names: common}}, flagGroups()...)
}

// flagGroups serve every command, each of which shows the flags that it has.
func flagGroups() []cmdline.Group {
	return []cmdline.Group{
		{Heading: "Which calls", Names: "--until --client --run --slower-than"},
		{Heading: "What may be called", Names: "--task --goal --seat-allow --allow-writes --lock"},
		{Heading: "What is tested", Names: "--atoms --n-clean --sandbox --against --shape --strict"},
		{Heading: "Whispers", Names: "--wrap-kind --wrap-in --wrap-style --wrap-text --wrap-target --wrap-canary --wrap-hidden --suite-file"},
		{Heading: "Many runs", Names: "--suite --trials --control --kinds --label --jobs"},
		{Heading: "A real client, with --agent client", Names: "--client-cmd --client-timeout --client-interactive"},
		{Heading: "A model, with --agent ollama:MODEL", Names: "--seat-endpoint --seat-system --seat-temperature --seat-seed --seat-num-ctx --seat-timeout"},
		{Heading: "The server's process or container", Names: "--env --clean-env --cwd --image --docker-arg --bind --grace"},
		{Heading: "A remote server", Names: "--url-env --header --header-env --header-env-raw --listen --idle"},
		{Heading: "A recording as the server", Names: "--recording --match --ignore"},
		{Heading: "Output", Names: "--junit --sarif --markdown --flows --otlp --no-prompt --redact --redact-pattern"},
		{Heading: "Recordings", Names: "--name --record --home --keep --split"},
		{Heading: "The connection", Names: "--timeout --protocol --framing --max-frame"},
	}
}
