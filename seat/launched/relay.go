package launched

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// flushTimeout is how long a relay that is told to stop goes on passing what the client wrote.
const flushTimeout = 250 * time.Millisecond

// Relay joins this process's stdin and stdout to a bout's socket, until the bout hangs up.
func Relay(socket string) error {
	// Some clients write, close and signal all at once. What they wrote is evidence.
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE)

	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return fmt.Errorf("%w: {config} and {server} work only while their bout runs, and for the user who runs it", err)
	}
	defer conn.Close()

	sent, received := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.CloseWrite()
	}()
	go func() {
		defer close(received)
		_, _ = io.Copy(os.Stdout, conn)
		_, _ = io.Copy(io.Discard, conn) // a client that has stopped reading may still write
	}()
	select {
	case <-received:
	case <-stop:
		select {
		case <-sent:
		case <-time.After(flushTimeout):
		}
	}
	return nil
}
