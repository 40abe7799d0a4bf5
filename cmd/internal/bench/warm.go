package main

import (
	"cmp"
	"os"
)

// warmMemory writes and deletes a file that is larger than what one workload's turns record. A virtual machine's host may
// take free memory back within seconds, and a file that grows into such memory is written eight times slower.
func (w workDir) warmMemory() error {
	const mebibytes = 48
	file, err := os.Create(w.path("warm"))
	if err != nil {
		return err
	}
	block := make([]byte, 1<<20)
	for i := 0; i < mebibytes && err == nil; i++ {
		_, err = file.Write(block)
	}
	return cmp.Or(err, file.Close(), os.Remove(file.Name()))
}
