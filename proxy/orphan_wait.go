//go:build !linux && !darwin

package proxy

import "os"

// awaitExit reports false if the process cannot be watched. Windows lets any process be waited for.
func awaitExit(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_, err = process.Wait()
	}
	return err == nil
}
