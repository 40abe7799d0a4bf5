package launched

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// serverName is the server's key in {config}.
const serverName = "arcade"

// A socketDir is a folder that only this user can enter, with the socket and the two files that lead to it.
type socketDir struct {
	path           string
	config, server string // the files that {config} and {server} stand for
	listener       *net.UnixListener
}

type serverEntry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// newSocketDir makes {server} only if it is wanted, since some temporary folders allow no programs.
func newSocketDir(self string, withServer bool) (*socketDir, error) {
	dir, err := os.MkdirTemp(socketParent(), "arcade-")
	if err != nil {
		return nil, err
	}
	d := &socketDir{path: dir, config: filepath.Join(dir, "mcp.json")}
	if withServer {
		d.server = filepath.Join(dir, scriptName)
	}
	if err := d.populate(self); err != nil {
		d.remove()
		return nil, err
	}
	return d, nil
}

// populate writes the files and opens the socket. The socket's
// path goes in arguments, since clients filter the environment.
func (d *socketDir) populate(self string) error {
	socket := filepath.Join(d.path, "s")
	relay := serverEntry{Command: self, Args: []string{RelayCommand, socket}}
	config, err := json.Marshal(map[string]map[string]serverEntry{"mcpServers": {serverName: relay}})
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.config, config, 0o600); err != nil {
		return err
	}
	if d.server != "" {
		if err := writeScript(d.server, append([]string{self}, relay.Args...)); err != nil {
			return err
		}
	}
	d.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	return err
}

func (d *socketDir) remove() { _ = os.RemoveAll(d.path) }

// accept serves each connection. The function that it returns is for when the client
// has gone: it waits until all have been served, and tells how many there were.
func (d *socketDir) accept(serve func(*Conn)) (finish func() int) {
	var conns []*net.UnixConn
	var accepting, serving sync.WaitGroup
	accepting.Go(func() {
		for {
			conn, err := d.listener.AcceptUnix()
			if err != nil {
				return
			}
			conns = append(conns, conn)
			launch := &Conn{Number: len(conns) - 1, conn: conn}
			serving.Go(func() {
				serve(launch)
				_ = conn.Close()
			})
		}
	})
	return func() int {
		// A last connection may still wait in the queue.
		_ = d.listener.SetDeadline(time.Now().Add(50 * time.Millisecond))
		accepting.Wait()
		_ = d.listener.Close()
		// A relay that the supervisor could not reach must not hold the bout. What it has sent can still be read.
		for _, conn := range conns {
			_ = conn.SetDeadline(time.Now().Add(drainTimeout))
		}
		serving.Wait()
		return len(conns)
	}
}

// drainTimeout is how long a connection may stay open once the client has gone.
const drainTimeout = 10 * time.Second

// A Conn is one launch of the server by the client: the server's stdin and stdout.
// Clients kill their servers, so a broken connection is an ordinary end.
type Conn struct {
	Number int // from 0, in the order of launch
	conn   *net.UnixConn
}

// Read yields all that the client sent, and then io.EOF.
func (c *Conn) Read(p []byte) (int, error) {
	n, err := c.conn.Read(p)
	if err != nil {
		return n, io.EOF
	}
	return n, nil
}

// Write never fails, so that a reply to a client that has gone does not keep its later frames from being read.
func (c *Conn) Write(p []byte) (int, error) {
	_, _ = c.conn.Write(p)
	return len(p), nil
}

// Close hangs up, which the client sees as its server's exit.
func (c *Conn) Close() error { return c.conn.Close() }
