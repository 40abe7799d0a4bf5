//go:build !race

package testkit

// Race reports whether the tests, and so the binary, run under the race detector.
const Race = false
