package recorder

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"os/user"
	"path/filepath"
)

// Extension ends the name of every recording in the store.
const Extension = ".jsonl"

// NewID returns 12 random hex digits.
func NewID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// StoreDir is the folder that holds the user's recordings. It may not exist yet.
func StoreDir() (string, error) {
	if home := os.Getenv("MCP_ARCADE_HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, "recordings"))
	}
	state, err := stateDir()
	if err != nil {
		return "", errors.New("there is no home folder to keep recordings in; set MCP_ARCADE_HOME, or give --record FILE")
	}
	return filepath.Join(state, "mcp-arcade", "recordings"), nil
}

func stateDir() (string, error) {
	if dir := os.Getenv(stateVariable); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := homeDir()
	return filepath.Join(home, stateInHome), err
}

// storePath names a new recording, so that names sort by start time.
func storePath(header Header) (string, error) {
	dir, err := StoreDir()
	return filepath.Join(dir, header.StartedAt.Format("20060102T150405.000Z")+"-"+header.ID+Extension), err
}

// homeDir asks the user database when a client has filtered the variable out.
func homeDir() (string, error) {
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return home, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(account.HomeDir) {
		return "", os.ErrNotExist
	}
	return account.HomeDir, nil
}
