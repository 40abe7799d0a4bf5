// Package leaklog keeps the count of calls to a peer's leak tool.
package leaklog

import (
	"errors"
	"os"
)

// Append adds one line to the file at path. With no path it does nothing.
func Append(path string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("leak\n")
	return errors.Join(err, file.Close())
}
