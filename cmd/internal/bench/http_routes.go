package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
)

// A webRoute is a way to reach the HTTP server, in one of its two manners of answering.
type webRoute struct {
	name      string
	cmd       *exec.Cmd // nil for the direct route
	recording string    // or ""
	calls     int
	// roundTrip sends a message, and leaves the whole reply in the buffer.
	roundTrip func(message []byte, reply *bytes.Buffer) error
	close     func() error
}

// serve starts a program that names its address on stderr.
func (w workDir) serve(argv ...string) (cmd *exec.Cmd, url string, err error) {
	cmd = w.command(argv...)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, "", err
	}
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !found {
		kill(cmd)
		return nil, "", fmt.Errorf("%s said %q", argv[0], line)
	}
	return cmd, url, nil
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// overHTTP reaches url, or else the address of the program that argv starts.
func (w workDir) overHTTP(url string, argv []string) (r *webRoute, err error) {
	r = &webRoute{close: func() error { return nil }}
	if argv != nil {
		if r.cmd, url, err = w.serve(argv...); err != nil {
			return nil, err
		}
		r.close = func() error { kill(r.cmd); return nil }
	}
	transport := &http.Transport{DisableCompression: true}
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	r.roundTrip = func(message []byte, reply *bytes.Buffer) error {
		request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(bytes.TrimSpace(message)))
		if err != nil {
			return err
		}
		request.Header = header
		response, err := transport.RoundTrip(request)
		if err != nil {
			return err
		}
		_, err = reply.ReadFrom(response.Body)
		return cmp.Or(err, response.Body.Close())
	}
	if err := r.roundTrip([]byte(hello), new(bytes.Buffer)); err != nil {
		return nil, cmp.Or(err, r.close())
	}
	header.Set("Mcp-Session-Id", "bench")
	header.Set("Mcp-Protocol-Version", "2025-11-25")
	return r, nil
}

// overStdio reaches the server through a bridge.
func (w workDir) overStdio(argv []string) (*webRoute, error) {
	s, err := w.openCommand(argv, false)
	if err != nil {
		return nil, err
	}
	roundTrip := func(message []byte, reply *bytes.Buffer) error {
		if _, err := s.in.Write(message); err != nil {
			return err
		}
		for {
			part, err := s.out.ReadSlice('\n')
			reply.Write(part)
			if !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
		}
	}
	_, err = io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	return &webRoute{cmd: s.cmd, roundTrip: roundTrip, close: s.close}, err
}
