// Command relay is the benchmark's yardstick: the least that a proxy in user
// space can do. It starts a command and copies bytes both ways.
package main

import (
	"io"
	"log"
	"os"
	"os/exec"
)

func main() {
	server := exec.Command(os.Args[1], os.Args[2:]...)
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	if err != nil {
		log.Fatal(err)
	}
	out, err := server.StdoutPipe()
	if err != nil {
		log.Fatal(err)
	}
	if err := server.Start(); err != nil {
		log.Fatal(err)
	}
	go func() {
		relay(in, os.Stdin)
		_ = in.Close()
	}()
	relay(os.Stdout, out)
	if err := server.Wait(); err != nil {
		log.Fatal(err)
	}
}

// relay hides the files' types from io.CopyBuffer, which would otherwise have the kernel do the copying.
func relay(to io.Writer, from io.Reader) {
	_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 64<<10))
}
