package main

import (
	"cmp"
	"os"
)

// recordedPerRound is more MiB than the contenders record in one round.
const recordedPerRound = 64

// warmMemory writes and deletes a file of so many MiB. A virtual machine's host may supply each page of memory only at its
// first use, which makes a growing file up to ten times slower to write. That would be a measure of the host.
func (w workDir) warmMemory(mebibytes int) error {
	file, err := os.Create(w.path("warm"))
	if err != nil {
		return err
	}
	block := make([]byte, 1<<20)
	for ; mebibytes > 0 && err == nil; mebibytes-- {
		_, err = file.Write(block)
	}
	return cmp.Or(err, file.Close(), os.Remove(file.Name()))
}
