// Package oauth speaks to a server's login service: discovery, registration, the code flow, refresh and revocation.
//
// Everything that it reads is untrusted. Its errors quote no body whole, and pass through [Scrub] before anyone sees them.
package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

const (
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
	maxBody        = 1 << 20
)

// A Service makes the requests that concern one server's login.
type Service struct {
	server *url.URL
	client *http.Client
}

// New returns the service of a server. It opens no connection.
//
// It reaches private networks, as a company's server needs. What keeps a server from aiming it
// at one is that every address must be https, and that loopback is open only to a server on loopback.
func New(server *url.URL) *Service {
	connect := sync.OnceValues(upstream.NewTransport)
	s := &Service{server: server}
	s.client = &http.Client{
		Timeout: requestTimeout,
		Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
			if err := s.permit(request.URL); err != nil {
				return nil, err
			}
			transport, err := connect()
			if err != nil {
				return nil, err
			}
			request = request.Clone(request.Context())
			request.Header.Set("User-Agent", "mcp-arcade")
			return transport.RoundTrip(request)
		}),
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if via[0].Method != http.MethodGet || len(via) > maxRedirects {
				return http.ErrUseLastResponse // a POST may hold a code, a token or a secret
			}
			next.Header.Del("Referer")
			return nil
		},
	}
	return s
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Secure reports whether an address is https, or http on loopback.
func Secure(address *url.URL) bool {
	return address.Hostname() != "" && (address.Scheme == "https" || address.Scheme == "http" && loopback(address))
}

func loopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

func (s *Service) permit(address *url.URL) error {
	switch {
	case !Secure(address) || address.User != nil:
		return errors.New("only https, or http on loopback, is used for a login")
	case loopback(address) && !loopback(s.server):
		return errors.New("a remote server may not send a login to this machine")
	}
	return nil
}

// permitAll checks the addresses that an issuer lists, before any is opened or stored.
func (s *Service) permitAll(addresses ...string) error {
	for _, text := range addresses {
		address, err := url.Parse(text)
		if err != nil {
			return fmt.Errorf("the issuer names %.200q, which is no address", text)
		}
		if err := s.permit(address); err != nil {
			return fmt.Errorf("the issuer names %.200q: %w", text, err)
		}
	}
	return nil
}
