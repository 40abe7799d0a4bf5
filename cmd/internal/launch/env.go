package launch

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

// inherited is our environment less what would tell a live server that it is being tested.
func inherited(ours []string, live, clean bool) []string {
	env := slices.DeleteFunc(ours, func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		if clean {
			return !essential(name)
		}
		return live && (strings.HasPrefix(name, "ARCADE_") || strings.HasPrefix(name, "MCP_ARCADE_"))
	})
	if !clean {
		// Python buffers a piped stdout, which would read as a hang.
		env = slices.Insert(env, 0, "PYTHONUNBUFFERED=1")
	}
	return env
}

// namedEnv turns the values of --env into NAME=VALUE pairs.
func namedEnv(values []string) (pairs []string, err error) {
	for _, value := range values {
		name, _, given := strings.Cut(value, "=")
		if name == "" {
			return nil, exit.Usagef("--env %q has no name", value)
		}
		if !given {
			own, set := os.LookupEnv(name)
			if !set {
				return nil, fmt.Errorf("--env %s: that variable is not set; export it, or give %[1]s=VALUE", name)
			}
			value += "=" + own
		}
		pairs = append(pairs, value)
	}
	return pairs, nil
}
