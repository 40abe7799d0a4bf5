//go:build !linux

package proxy

import "os"

// Hangup returns nil: on this system the seat's end shows only after all that it wrote has been read.
func Hangup(*os.File) <-chan struct{} { return nil }

func unread(*os.File) int64 { return 0 }

// widen does nothing here: only Linux lets a pipe grow.
func widen(*os.File) {}
