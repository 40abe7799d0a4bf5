//go:build unix && !linux

package recorder

import "os"

// countLinks has no quicker way here than fstat.
func countLinks(*os.File) (count uint32, ok bool) { return 0, false }
