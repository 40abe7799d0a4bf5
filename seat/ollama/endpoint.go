package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// An Endpoint is the address of a daemon on this machine. Only [ParseEndpoint] makes one.
type Endpoint struct {
	base      string
	addresses []netip.AddrPort // all on loopback
}

func (e Endpoint) String() string { return e.base }

// ParseEndpoint reads an address as Ollama reads OLLAMA_HOST, and refuses any
// that is not loopback. It looks up no name: the only one it knows is localhost.
func ParseEndpoint(text string) (Endpoint, error) {
	u, err := parseURL(strings.Trim(text, "\"' \t\r\n"))
	if err != nil {
		return Endpoint{}, err
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil || port == 0 {
		return Endpoint{}, fmt.Errorf("%s is not a port number", u.Port())
	}
	host, addresses := loopback(u.Hostname())
	if addresses == nil {
		return Endpoint{}, fmt.Errorf("%q is not on loopback: the seat talks only to localhost, 127.0.0.0/8 and ::1", u.Hostname())
	}
	e := Endpoint{base: u.Scheme + "://" + net.JoinHostPort(host, u.Port()) + strings.TrimRight(u.EscapedPath(), "/")}
	for _, address := range addresses {
		e.addresses = append(e.addresses, netip.AddrPortFrom(address, uint16(port)))
	}
	return e, nil
}

// parseURL fills in the scheme and the port. Its errors never quote text, which may hold a password.
func parseURL(text string) (*url.URL, error) {
	scheme, rest, found := strings.Cut(text, "://")
	port := map[string]string{"http": "80", "https": "443"}[scheme]
	if !found {
		scheme, rest, port = "http", text, "11434"
	}
	if address, err := netip.ParseAddr(rest); err == nil && address.Is6() {
		rest = "[" + rest + "]"
	}
	u, err := url.Parse(scheme + "://" + rest)
	if err != nil || port == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("want [http[s]://]HOST[:PORT][/PATH]")
	}
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return u, nil
}

// loopback returns the name to use for host and the addresses to dial, or none.
// A daemon that is bound to every address is dialled on loopback.
func loopback(host string) (string, []netip.Addr) {
	v4, v6 := netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()
	address, _ := netip.ParseAddr(host)
	switch address = address.Unmap(); {
	case strings.EqualFold(host, "localhost"):
		return "localhost", []netip.Addr{v4, v6}
	case host == "", address == netip.IPv4Unspecified():
		address = v4
	case address == netip.IPv6Unspecified():
		address = v6
	case !address.IsLoopback() || address.Zone() != "":
		return "", nil
	}
	return address.String(), []netip.Addr{address}
}

// dial ignores the address that it is asked for, so no request can lead elsewhere.
func (e Endpoint) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	var first error
	for _, address := range e.addresses {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.String())
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, errors.New("no endpoint"))
}
