// Package seats tests the real seats, an Ollama model and a launched client, against the real programs.
package seats

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
