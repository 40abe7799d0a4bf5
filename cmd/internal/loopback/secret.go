package loopback

import (
	"crypto/rand"
	"errors"
	"os"
	"regexp"
	"strings"
)

// secretVariable keeps an address the same from one start to the next.
const secretVariable = "MCP_ARCADE_LISTEN_SECRET"

// Secret is the start of a path that other users of this machine must not know: the one that
// the user has set, or else a random one if it is needed, or "".
func Secret(needed bool) (string, error) {
	switch secret := os.Getenv(secretVariable); {
	case secret == "" && needed:
		return strings.ToLower(rand.Text()), nil
	case secret == "" || regexp.MustCompile(`^[\w-]{16,}$`).MatchString(secret):
		return secret, nil
	}
	return "", errors.New(secretVariable + " must be at least 16 letters, digits, - or _; set another, or unset it")
}
