package main

import (
	"fmt"
	"os"
	"strings"
)

// measureAttach times attach and detach on the largest config that people have:
// Claude Code's, which keeps servers and a history for every project.
func (w workDir) measureAttach() error {
	printHead("Peak memory and time", "`attach --remote`", "`attach` again, with other flags", "`detach`")
	for _, projects := range []int{200, 2000} {
		config := claudeConfig(projects)
		if err := os.WriteFile(w.path("claude.json"), []byte(config), 0o600); err != nil {
			return err
		}
		cells := []string{fmt.Sprintf("%d projects, %.1f MiB", projects, float64(len(config))/(1<<20))}
		for _, args := range [][]string{{"attach", "--allow-live", "--remote"}, {"attach", "--allow-live", "--wrap"}, {"detach"}} {
			cost, err := w.cost(append(args, "--config", "claude.json")...)
			if err != nil {
				return err
			}
			cells = append(cells, cost.String())
		}
		printRow(cells...)
	}
	return nil
}

// claudeConfig gives each project two local servers, a remote one and 30 past prompts.
func claudeConfig(projects int) string {
	prompt := `{"display": "` + strings.Repeat("fix the test ", 10) + `", "pastedContents": {}}`
	project := `{"history": [` + strings.Repeat(prompt+",\n", 29) + prompt + `], "mcpServers": {
		"files": {"type": "stdio", "command": "npx", "args": ["-y", "files"], "env": {}},
		"db": {"command": "db"},
		"web": {"type": "http", "url": "https://example.com/mcp", "headers": {"X-Key": "${KEY}"}}}}`
	members := make([]string, projects)
	for i := range members {
		members[i] = fmt.Sprintf(`"/src/project-%d": %s`, i, project)
	}
	return `{"projects": {` + strings.Join(members, ",\n") + "}}\n"
}
