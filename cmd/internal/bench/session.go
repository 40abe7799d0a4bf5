package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A session is a client's connection to the server, through whatever the prefix launches.
type session struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	lastID  int
	inOrder bool // its server answers in order
}

// The servers. The bare one leaves nothing for a proxy's cost to hide behind; the other is on the official Go SDK.
const (
	bareServer = "server"
	sdkServer  = "gosdk"
)

// open returns once the first reply has come.
func (w workDir) open(prefix []string, server string) (*session, error) {
	return w.openCommand(append(slices.Clip(prefix), w.path(server)), server == bareServer)
}

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`

func (w workDir) openCommand(argv []string, inOrder bool) (*session, error) {
	s := &session{cmd: w.command(argv...), inOrder: inOrder}
	var err error
	if s.in, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.out = bufio.NewReaderSize(out, 64<<10)
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err := io.WriteString(s.in, hello+"\n"); err != nil {
		return nil, err
	}
	return s, s.receive(0)
}

func (s *session) close() error { return cmp.Or(s.in.Close(), s.cmd.Wait()) }

// call is a request of about 200 bytes.
func call(id int, tool string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"text":%q}}}`+"\n",
		id, tool, strings.Repeat("ping ", 20))
}

// exchange sends n calls without waiting, a write each, and returns the time to the last reply divided by n.
func (s *session) exchange(tool string, n int) (time.Duration, error) {
	first := s.lastID + 1
	var requests [][]byte
	for range n {
		s.lastID++
		requests = append(requests, call(s.lastID, tool))
	}
	send := func() {
		for _, request := range requests {
			_, _ = s.in.Write(request) // a failure shows as a missing reply
		}
	}
	start := time.Now()
	if n == 1 {
		send()
	} else {
		go send()
	}
	for id := first; id <= s.lastID; id++ {
		if err := s.receive(id); err != nil {
			return 0, err
		}
	}
	return time.Since(start) / time.Duration(n), nil
}

// receive reads a line, and checks that it is the server's own reply to that id.
func (s *session) receive(id int) error {
	var room [128]byte
	want := append(strconv.AppendInt(append(room[:0], `{"jsonrpc":"2.0","id":`...), int64(id), 10), `,"result":`...)
	line, err := s.out.ReadSlice('\n')
	if !s.inOrder {
		want = want[:len(`{"jsonrpc":"2.0","id":`)]
	}
	if !bytes.HasPrefix(line, want) || !s.inOrder && !bytes.Contains(line, []byte(`"result"`)) || bytes.Contains(line[:min(len(line), 300)], []byte("isError")) {
		return fmt.Errorf("the reply to %d is %.200q: %w", id, line, cmp.Or(err, io.ErrUnexpectedEOF))
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = s.out.ReadSlice('\n')
	}
	return err
}
