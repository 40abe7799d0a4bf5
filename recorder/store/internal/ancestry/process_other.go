//go:build !linux && !darwin && !windows

package ancestry

import "errors"

func inspect(int) (process, error) { return process{}, errors.ErrUnsupported }

func bootID() string { return "" }
