//go:build !linux

package stdio

import "os"

func awaiter(*os.File) func() { return nil }
