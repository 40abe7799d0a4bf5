package store

import (
	"os"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Changes spares whoever polls the store from listing it while it stays the same. The zero value has seen nothing.
type Changes struct{ modified, listed time.Time }

// Due reports whether the store may hold other files than when Due was last true.
func (c *Changes) Due() bool {
	dir, _ := recorder.StoreDir() // listing tells what is wrong
	info, err := os.Stat(dir)
	if err != nil {
		return true
	}
	// A file system's clock is coarse, and a second change within one tick leaves the folder's time
	// as it was. So a change is followed by a few more listings, at growing intervals.
	const finest, coarsest = 50 * time.Millisecond, 2 * time.Second
	age := c.listed.Sub(c.modified)
	unsure := age.Abs() < coarsest && time.Since(c.listed) >= age-finest
	if info.ModTime().Equal(c.modified) && !unsure {
		return false
	}
	c.modified, c.listed = info.ModTime(), time.Now()
	return true
}
