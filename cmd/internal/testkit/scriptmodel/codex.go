package scriptmodel

import "fmt"

// CodexConfig is a config.toml with which Codex uses the model at a URL, and has no tools but those of its servers.
func CodexConfig(url string) string {
	return fmt.Sprintf(`
		model = "scripted"
		model_provider = "local"
		check_for_update_on_startup = false
		web_search = "disabled"
		[analytics]
		enabled = false
		[features]
		apps = false
		plugins = false
		shell_tool = false
		[model_providers.local]
		name = "local"
		wire_api = "responses"
		base_url = %q`, url)
}

// CodexServer is the table of a server that Codex needs, and calls without asking. settings say how it is reached.
func CodexServer(name, settings string) string {
	return fmt.Sprintf("\n[mcp_servers.%s]\n%s\nrequired = true\ndefault_tools_approval_mode = \"approve\"\n", name, settings)
}
